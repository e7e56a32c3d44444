//! Files as people save them.

use crate::*;

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text = with_rocks("avoid = 'Café 🌲'");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let little = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [little, big, windows.into_bytes(), text.replace('\n', "\r").into_bytes()] {
        assert_eq!(clean(read(bytes)), clean(read(&text)));
    }
}

#[test]
fn another_encoding_is_refused_at_its_line() {
    assert_refused(read(b"seed = 1\n# caf\xe9\n"), "?", "yard.toml:2: yard.toml is not UTF-8");
}

#[test]
fn spaces_and_quotes_from_a_web_page_are_explained() {
    for line in ["spacing\u{a0}= 1", "avoid = “Shed”"] {
        let errors = read(with_rocks(line)).unwrap_err();
        assert!(errors[0].to_string().contains("retype its spaces and curly quotes"), "{errors:#?}");
    }
}

#[test]
fn looser_spellings_mean_the_same() {
    let read_as = |family, layer: &str| without_places(read(with_family(family) + layer));
    let strict = "[[layer]]\nname = 'rock'\nfamily = 'rock'\non = ['A']\ncount = 4\nnoise = [{ size = 2.0 }]";
    let loose = "[[layer]]\nfamily = 'rock'\non = 'A'\ncount = 4.0\n[layer.noise]\nsize = 2";
    assert_eq!(read_as("rest = 'fallen'\nscale = [2.0, 2.0]", strict), read_as("rest = 'Fallen'\nscale = 2", loose));
}

#[test]
fn paths_are_made_uniform() {
    for (typed, expected) in [
        (r"'.\props\my rocks\*.glb'", "props/my rocks/*.glb"),
        (r#""props\\trees\\x.glb""#, "props/trees/x.glb"),
        (r#""caf\u00e9.glb""#, "café.glb"),
        ("'a/../b//./c.glb'", "b/c.glb"),
        ("'a/../../../b.glb'", "../../b.glb"),
        ("'a/**/../b.glb'", "a/**/../b.glb"),
        (r"'C:\art\..\b.glb'", "C:/b.glb"),
        (r"'\\server\art\b.glb'", "//server/art/b.glb"),
    ] {
        let pipeline = clean(read(with_rocks("").replace(r#""rocks/*.glb""#, typed)));
        assert_eq!(pipeline.families["rock"].assets, [expected]);
    }
}

#[test]
fn a_windows_path_in_double_quotes_is_explained() {
    for path in [r"a\trees", r"a\new", r"a\rocks", r"a\bins", r"a\firs", r"a\xa1", r"a\cans", r"C:\Users\me", r"a\"] {
        let errors = read(with_rocks("").replace("rocks/*.glb", path)).unwrap_err();
        assert_eq!(errors.len(), 1, "{errors:#?}");
        assert!(errors[0].to_string().starts_with("yard.toml:4: a backslash in double quotes"), "{}", errors[0]);
    }
}
