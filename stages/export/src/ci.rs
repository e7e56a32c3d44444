//! Findings and missed targets as CI systems read them: JUnit XML, and GitHub's annotations.

use strew_model::{Code, Diagnostic, Finding, Place, Severity};

/// Tells strew's reports from those of other tools.
pub const JUNIT_MARK: &str = "<testsuites name=\"strew\"";

/// One thing that is wrong.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The layer or the like that it is listed under.
    pub suite: String,
    pub title: String,
    pub diagnostic: Diagnostic,
}

impl Problem {
    pub fn of_finding(suite: &str, finding: &Finding, place: Option<&Place>) -> Self {
        let Finding { id, at, message, .. } = finding;
        let said = Code::Finding.error(format!("{id} at {:.2},{:.2},{:.2} {message}", at.x, at.y, at.z));
        let diagnostic = Diagnostic { severity: finding.severity, ..said.help(&finding.mend).at(place) };
        Self { suite: suite.into(), title: format!("{}: {id}", finding.check.name()), diagnostic }
    }

    pub fn of_diagnostic(suite: &str, diagnostic: &Diagnostic) -> Self {
        Self { suite: suite.into(), title: diagnostic.message.clone(), diagnostic: diagnostic.clone() }
    }

    fn is_error(&self) -> bool {
        self.diagnostic.severity == Severity::Error
    }
}

fn xml(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '&' | '<' | '>' | '"' | '\n' | '\r' | '\t' => escaped += &format!("&#{};", u32::from(letter)),
            // XML has no way to hold these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(letter),
        }
    }
    escaped
}

fn test_case(problem: &Problem) -> String {
    let Problem { suite, title, diagnostic } = problem;
    let place =
        diagnostic.place.as_ref().map(|place| format!(" file=\"{}\" line=\"{}\"", xml(&place.file), place.line));
    let (message, text) = (xml(&diagnostic.message), xml(&diagnostic.to_string()));
    let body = if problem.is_error() {
        format!("<failure message=\"{message}\">{text}</failure>")
    } else {
        format!("<system-out>warning: {text}</system-out>")
    };
    let (suite, title, place) = (xml(suite), xml(title), place.unwrap_or_default());
    format!("    <testcase classname=\"{suite}\" name=\"{title}\"{place}>{body}</testcase>\n")
}

/// A report with a case for each problem, and a passing one for each of `suites` that has none.
pub fn junit(suites: &[&str], problems: &[Problem]) -> String {
    let mut names = suites.to_vec();
    for problem in problems {
        names.extend(Some(problem.suite.as_str()).filter(|name| !names.contains(name)));
    }
    let (mut body, mut all_tests) = (String::new(), 0);
    for name in names {
        let own: Vec<&Problem> = problems.iter().filter(|problem| problem.suite == name).collect();
        let (name, tests, failures) = (xml(name), own.len().max(1), own.iter().filter(|own| own.is_error()).count());
        body += &format!("  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\">\n");
        body.extend(own.is_empty().then(|| format!("    <testcase classname=\"{name}\" name=\"clean\"/>\n")));
        body.extend(own.into_iter().map(test_case));
        body += "  </testsuite>\n";
        all_tests += tests;
    }
    let failures = problems.iter().filter(|problem| problem.is_error()).count();
    let head = format!("{JUNIT_MARK} tests=\"{all_tests}\" failures=\"{failures}\">");
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{head}\n{body}</testsuites>\n")
}

/// One workflow command for each problem. Its file must be relative to the repository's root.
pub fn github_annotations(problems: &[Problem]) -> String {
    let data =
        |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace(char::is_control, "?");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let line = |problem: &Problem| {
        let (level, said) = (if problem.is_error() { "error" } else { "warning" }, &problem.diagnostic);
        let place = said.place.as_ref().map(|place| format!("file={},line={},", property(&place.file), place.line));
        let text = Diagnostic { place: None, ..said.clone() }.to_string();
        format!("::{level} {}title={}::{}\n", place.unwrap_or_default(), property(&problem.title), data(&text))
    };
    problems.iter().map(line).collect()
}
