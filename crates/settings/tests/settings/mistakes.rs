//! Each mistake gets one message, which marks it and says how to mend it.

use crate::*;

#[test]
fn all_mistakes_come_at_once_in_order() {
    let text = with_rocks("spcing = 1\nmax_slope = 'steep'\n[output]\nformats = 'glft'");
    let errors = read(format!("tile_size = 0\n{text}").replace("fallen", "falen")).unwrap_err();
    assert_eq!(Vec::from_iter(errors.iter().map(|error| error.place.as_ref().unwrap().line)), [1, 6, 15, 16, 18]);
}

#[test]
fn mistakes_in_a_layers_keys() {
    for (keys, marked, words) in [
        ("spaceing = 1", "spaceing", "did you mean `spacing`?"),
        ("bed_in = 0.1", "bed_in", "under `[family.NAME]`"),
        ("tile_size = 32", "tile_size", "at the top"),
        ("spacing = '1m'", "'1m'", "takes a number, not text"),
        ("spacing = nan", "nan", "from 0 to 1000"),
        ("spacing = inf", "inf", "from 0 to 1000"),
        ("seed = -1", "-1", "whole number"),
        ("seed = 1.5", "1.5", "whole number"),
        ("open_sky = 'no'", "'no'", "true or false"),
        ("density = 1", "1", "cannot be used with `count`"),
        ("id = ''", "''", "is empty"),
        ("id = 'a\tb'", "'a\tb'", "control character"),
        ("slope = [40, 10]", "[40, 10]", "write `[10, 40]`"),
        ("slope = [40, 50]\nmax_slope = 30", "[40, 50]", "above `max_slope`"),
        ("avoid = 'ground:edge'", "'ground:edge'", "use `away`"),
        ("avoid = 'layer:stones'", "'layer:stones'", "no earlier layer"),
        ("near = { to = 'Wall', distance = 201 }", "201", "from 0 to 200"),
        ("near = { to = [], distance = 1 }", "[]", "is empty"),
        ("near = { to = 'Wall', distnce = 1 }", "distnce", "`distance`?"),
        ("within = { centre = [0, 0], radius = 1 }", "centre", "`center`?"),
        ("within = { center = [0, 1, 0], radius = 1 }", "[0, 1, 0]", "`[x, z]`"),
        ("within = { center = [0, 0], radius = 1, width = 2 }", "2", "cannot be used with `radius`"),
        ("within = { center = [0, 0], radius = 0 }", "0", "encloses no ground"),
        ("within = { min = [5, 0], max = [1, 1] }", "[5, 0]", "not below"),
        ("within = { polygon = [[0, 0], [1, 1], [2, 2]] }", "[[0, 0], [1, 1], [2, 2]]", "encloses no ground"),
        ("within = { path = [[0, 0], [0, 0]], width = 1 }", "[[0, 0], [0, 0]]", "2 different points"),
        ("patches = { spread = 1 }", "{ spread = 1 }", "needs `count` or `density`"),
        ("patches = { count = 1 }\nbands = []", "[]", "cannot be used with `patches`"),
        ("patches = { count = 1 }\nstands = { count = 2 }", "{ count = 2 }", "cannot be used with patches"),
        ("stands = { count = 200000 }", "200000", "from 1 to 10000"),
        ("bands = { around = 'Hut', distance = 1, pile_share = 1, pile_size = 1 }", "1", "from 2 to 200"),
        ("[[layer]]\nname = 'Stones'\nfamily = 'rock'\non = 'A'\ncount = 1", "'Stones'", "two layers are named"),
        ("[[layer]]\nid = 'stones'\nfamily = 'rock'\non = 'A'\ncount = 1", "'stones'", "two layers have the id"),
        ("[audit]\nfloting = 'off'", "floting", "`floating`?"),
        ("count = 11", "count", "given twice"),
    ] {
        assert_refused(read(with_rocks(keys)), marked, words);
    }
}

#[test]
fn mistakes_in_what_and_how_many() {
    let capped = "[{ family = 'rock', max_share = 0.3 }, { family = 'tree', max_share = 0.4 }]";
    for (keys, marked, words) in [
        ("family = 'rock'", "[[layer]]", "needs `count`, `density`"),
        ("count = 1", "[[layer]]", "needs `family` or `mix`"),
        ("family = 'rock'\ncuont = 1", "cuont", "`count`?"),
        ("family = 'rocks'\ncount = 1", "'rocks'", "`rock`?"),
        ("family = 'rock'\ncount = 100_000_001", "100_000_001", "to 100000000"),
        ("family = 'rock'\ndensity = 1e5", "1e5", "at most 10000"),
        ("family = 'tree'\nhide = 'Shell'", "'tree'", "one fallen family"),
        ("family = 'rock'\ncount_each = 2\npatches = { count = 1 }", "{ count = 1 }", "need `count` or `density`"),
        ("family = 'tree'\ncount = 9\nbands = { around = 'A', distance = 1, pile_share = 0.5 }", "0.5", "planted"),
        ("count = 1\nmix = [{ family = 'rock' }, { family = \"rock\" }]", "\"rock\"", "twice"),
        ("count = 1\npatches = { count = 2 }\nmix = { family = 'rock' }", "{ count = 2 }", "has a mix"),
        ("count = 1\n[[layer.mix]]\nfamily = 'rock'\nspacing = 1", "spacing", "above any `[[layer.mix]]`"),
        (&format!("count = 1\nmix = {capped}"), capped, "add up to 0.7"),
    ] {
        assert_refused(read(with_layer(keys)), marked, words);
    }
}

#[test]
fn mistakes_in_a_family() {
    for (keys, marked, words) in [
        ("", "[family.extra]", "needs `rest`"),
        ("rest = 'fallen'\nupright_share = 15", "15", "for 15% write 0.15"),
        ("rest = 'fallen'\nbed_in = 4", "4", "for 4% write 0.04"),
        ("rest = 'fallen'\nscale = 0", "0", "cannot be 0"),
        ("rest = 'fallen'\nscale = 1\nsize = 2", "2", "cannot be used with `scale`"),
        ("rest = 'fallen'\nunit = 'yard'", "'yard'", "`in` or `ft`"),
        ("rest = 'fallen'\nweights = { can.glb = 2 }", "can", "single quotes"),
        ("rest = 'planted'\nsink = 0.1", "0.1", "what it is measured from"),
        ("rest = 'planted'\nsink = { depth = 0.1 }", "{ depth = 0.1 }", "needs `from`"),
        ("rest = 'planted'\nspecies = '(oak'", "'(oak'", "not a regular expression"),
    ] {
        assert_refused(read(with_family(keys)), marked, words);
    }
}

#[test]
fn keys_without_effect_are_warnings() {
    for (text, marked, words) in [
        (with_family("rest = 'fallen'\nlean = 5"), "5", "unless the family is planted"),
        (with_family("rest = 'placed'\nupright_share = 0.5"), "0.5", "unless the family is fallen"),
        (with_rocks("headroom = 2"), "2", "open_sky = false"),
        (with_rocks("hide_from = 'above'"), "'above'", "without `hide`"),
        (with_rocks("altitude = 30"), "30", "exactly 30"),
        (with_rocks("patches = { count = 1, distance = 3 }"), "3", "without `around`"),
        (with_rocks("bands = { around = 'A', distance = 1, pile = 'heaped' }"), "'heaped'", "without `pile_share`"),
        (with_rocks("stands = { count = 1, from = 'Road' }"), "'Road'", "without `rank_heights`"),
        (HEAD.into(), "", "no layers"),
    ] {
        assert_only(&read(text).unwrap().1, marked, words);
    }
}

#[test]
fn syntax_mistakes_come_together_but_an_open_bracket_is_only_one() {
    assert_eq!(read("seed = seven\ntile_size = 8\nedits = a b").unwrap_err().len(), 2);
    let errors = read(with_rocks("").replace(r#""level.glb""#, "['level.glb'")).unwrap_err();
    assert_eq!(errors.len(), 1);
    assert!(errors[0].to_string().contains("close every bracket"));
}

/// The help is chosen by the parser's own words, which a new version of it may change.
#[test]
fn each_subject_of_a_syntax_mistake_has_its_help() {
    for (text, words) in [
        ("a = [1", "close every bracket"),
        ("a = { b = 1", "close every bracket"),
        ("a = { b = [1] c = 2 }", "close every bracket"),
        (r#"a = "\q""#, "forward slashes"),
        (r#"a = "\u12""#, "forward slashes"),
        (r#"a = "b\""#, "forward slashes"),
        ("a = 1\na = 2", "given twice"),
        ("a = b", "with text in quotes"),
    ] {
        let error = read(text).unwrap_err().remove(0).to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}

#[test]
fn a_layer_headed_like_a_family_is_one_mistake() {
    assert_refused(read(format!("{HEAD}[layer.stones]\nfamily = 'rock'")), "layer", "`[[layer]]`");
}

#[test]
fn a_later_version_says_only_to_upgrade() {
    assert_refused(read(format!("version = 2\nnovelty = 1\n{HEAD}")), "2", "upgrade strew");
}

#[test]
fn a_pipeline_needs_a_level() {
    assert_refused(read(""), "", "needs `level`");
    assert_refused(read("[level]\nfiles = []"), "[]", "has no files");
    assert_refused(read("[[level.heightmap]]\nfile = 'a.png'"), "[[level.heightmap]]", "needs `height_range`");
}

#[test]
fn size_nesting_and_the_number_of_messages_are_limited() {
    let says = |text: String| read(text).unwrap_err().iter().map(ToString::to_string).collect::<Vec<_>>();
    assert!(says("#".repeat(3 << 20))[0].contains("2 MiB"));
    assert!(says(format!("a = {}{}", "[".repeat(30), "]".repeat(30)))[0].contains("nested more than 16"));
    assert_eq!(says(format!("a = {}", "[".repeat(100_000))).len(), 1);
    let many = says((0..5000).map(|index| format!("key{index} = 1\n")).collect());
    assert_eq!(many.len(), 201);
    assert!(many[200].contains("stopped after 200"));
}

#[test]
fn a_long_line_is_cut_down_round_the_mistake() {
    let names = "'é', ".repeat(2000);
    let errors = read(with_rocks(&format!("avoid = [{names} 77, {names}]"))).unwrap_err();
    assert_only(&errors, "77", "takes text");
    assert!(errors[0].place.as_ref().unwrap().text.len() <= 240);
}
