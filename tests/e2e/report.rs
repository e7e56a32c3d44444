//! What `report.html` says. `.ci/check-pages.js` tries it in a browser.

use crate::support::{scenes::*, *};

fn page(project: &Project, name: &str) -> String {
    String::from_utf8(project.read(name)).unwrap()
}

/// Every stretch of `text` that lies between `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

/// The props in a histogram's bars of one class.
fn counted(section: &str, plot: &str, class: &str) -> u64 {
    let bars =
        between(between(section, &format!("<h3>{plot} "), "</figure>")[0], &format!("<rect class={class} "), "</rect>");
    bars.iter().map(|bar| between(bar, ": ", " prop")[0].replace(',', "").parse::<u64>().unwrap()).sum()
}

#[test]
fn a_clean_report_maps_and_measures_every_prop_and_needs_no_other_file() {
    let project = yard();
    let run = project.build(&["--format", "report"]).clean();
    let (html, rows) = (page(&project, "out/report.html"), project.rows());
    assert_eq!(between(&html, "<h1>", "</h1>"), ["Clean"]);
    assert!(!html.contains("http:") && !html.contains("https:") && !html.contains("<section id=findings"));
    for (section, layer) in between(&html, "<section class=layer", "</section>").into_iter().zip(["rocks", "litter"]) {
        let mut ids = between(section, "data-id='", "'");
        let mut expected: Vec<&str> = rows.iter().filter(|row| row.layer == layer).map(|row| row.id.as_str()).collect();
        ids.sort_unstable();
        expected.sort_unstable();
        assert_eq!(ids, expected);
        for plot in ["Gap", "Resting angle"] {
            assert_eq!([counted(section, plot, "count"), counted(section, plot, "fault")], [ids.len() as u64, 0]);
        }
        let funnel = between(between(section, "<h3>Funnel", "</figure>")[0], "class=figure>", "<");
        let ends = ["candidates", "placed"].map(|key| run.number(&format!("/layers/{layer}/{key}")).to_string());
        assert_eq!([funnel[0].replace(',', ""), funnel[4].into()], ends);
        assert!(section.contains("</i>spacing<") && section.contains("if uniform"));
        assert_eq!(section.contains("60 props to place") && section.contains(": 0 props to place"), layer == "rocks");
    }
    assert!(
        between(&html, "<section id=stages", "</section>")[0]
            .contains(&format!("{} ran", run.number("/stages/seat/ran")))
    );

    project.build(&["--format", "report", "--check"]).clean();
    project.build(&[]).clean();
    assert!(!project.path("out/report.html").exists(), "a report that is no longer asked for would go stale");
}

#[test]
fn a_missed_count_makes_the_verdict_faulty() {
    let project = Project::with(&[flat(1.0)], &[pebble()]);
    project.pipeline(&one_layer(&["rest = 'fallen'"], &["on = ['Ground']", "count = 50", "spacing = 1"]));
    project.build(&["--format", "report"]).exits(1);
    let html = page(&project, "out/report.html");
    assert_eq!(between(&html, "<h1>", "</h1>"), ["Faulty"]);
    assert!(html.contains("<em>of 50 wanted</em>"));
    assert!(between(&html, "<p class='note error'>", "</p>")[0].contains("<code>things</code>"));
}

#[test]
fn the_forbidden_bands_follow_the_audits_thresholds() {
    let project = Project::with(&[flat(20.0)], &[]).demo_props(&["litter"]);
    project.pipeline(&one_layer(&["rest = 'fallen'", "settle = false"], &["on = ['Ground']", "count = 200"]));
    let run = project.build(&["--format", "report", "--audit", "propped=5", "--audit", "floating=off"]).exits(1).json();
    let html = page(&project, "out/report.html");
    let propped = run["findings"].as_array().unwrap().iter().filter(|finding| finding["check"] == "propped").count();
    assert!(propped > 10);
    assert_eq!(counted(&html, "Resting angle", "fault"), propped as u64);
    assert!(!between(&html, "<h3>Gap ", "</figure>")[0].contains("class=band"));
}

#[test]
fn a_cover_layer_maps_the_spots_that_it_refused() {
    let shell = block("Shell", [6.0, 1.02, 0.04], [0.0, -1.0, 0.0]);
    let project = Project::with(&[flat(8.0), shell, block("Wall", [6.0, 2.0, 1.0], [0.0, -0.5, 0.75])], &[])
        .demo_props(&["rocks"]);
    project.pipeline(&one_layer(
        &["rest = 'fallen'", "size = [0.25, 0.6]"],
        &["on = 'Ground'", "hide = 'Shell'", "spacing = 0.6"],
    ));
    let report = project.build(&["--format", "report"]).json();
    let reasons = report["layers"]["things"]["rejected"].as_object().unwrap();
    let refused: u64 =
        reasons.iter().filter(|(name, _)| *name != "not-needed").map(|(_, count)| count.as_u64().unwrap()).sum();
    let html = page(&project, "out/report.html");
    // Spots that fall on one pixel are one dot.
    let dots = between(&html, "<g class=refused>", "<g class=crowd>")[0].matches("h0").count() as u64;
    assert!(refused > 10 && (refused / 3..=refused).contains(&dots), "{dots} dots for {refused} spots");
}

#[test]
fn a_dense_layer_is_binned() {
    let project = Project::with(&[flat(60.0)], &[pebble()]);
    project.pipeline(&one_layer(&["rest = 'fallen'"], &["on = ['Ground']", "count = 30000", "spacing = 0.3"]));
    project.build(&["--format", "report"]).clean();
    let html = page(&project, "out/report.html");
    assert!(html.len() < 700_000 && !html.contains("data-id='"), "{} bytes", html.len());
    assert!(between(&html, "<path stroke='#", "/>").concat().matches("h0").count() > 10_000);
    assert_eq!(counted(&html, "Gap", "count"), 30_000);
}

#[test]
fn an_audited_scene_shows_each_finding_with_its_close_up_value_and_mend() {
    let slab = |name: &str, at: [f64; 3]| Node::of(name, Mesh::cuboid([0.3, 0.05, 0.2])).at(at, 0.0);
    let name = "Slab<script>'\"&";
    let project =
        Project::with(&[flat(5.0), slab("Slab_sound", [1.0, -0.002, 0.0]), slab(name, [-1.0, 0.07, 0.0])], &[]);
    project.run(&["audit", "--level", "level.glb", "--fallen", "Slab*", "--report", "audit.html"]).exits(1);
    let html = page(&project, "audit.html");
    let [card] = between(&html, "<article", "</article>")[..] else { panic!("there is not just one finding") };
    for text in
        ["data:image/png;base64,", "<b>floating</b> Slab&lt;script&gt;&#39;&quot;&amp;", "floats 7.0 cm", "lower it by"]
    {
        assert!(card.contains(text), "no {text}");
    }
    assert!(!html.contains("Slab<"));
    assert_eq!([counted(&html, "Gap", "count"), counted(&html, "Gap", "fault")], [1, 1]);

    let level = project.read("level.glb");
    project
        .run(&["audit", "--level", "level.glb", "--fallen", "Slab*", "--report", "level.glb"])
        .exits(2)
        .says(".html");
    assert!(project.read("level.glb") == level);
}

#[test]
fn a_report_names_its_project_seed_and_date() {
    let project = yard();
    project.build(&["--format", "report", "--set", "seed=41"]).clean();
    let (html, pipeline) = (page(&project, "out/report.html"), project.path("pipeline.toml"));
    let folder = pipeline.parent().unwrap().file_name().unwrap().to_str().unwrap();
    assert_eq!(between(&html, "<p>strew report · ", " · <time>"), [format!("{folder}/pipeline.toml · seed 41")]);
    let year: u64 = between(&html, "<time>", "</time>")[0].split(' ').nth(3).unwrap().parse().unwrap();
    let mean_year_seconds = 31_556_952;
    assert!(year.abs_diff(1970 + std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() / mean_year_seconds) <= 1);
}
