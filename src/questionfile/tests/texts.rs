use super::check;

#[test]
fn cards_may_have_other_separators() {
    for file in
        ["a\tb\nc\td", "a,b\n\nc,d", "a - b\nc - d", "\"a\";\"b\"\n\"c\";\"d\"", "a,b;c,d;", "\ta\tb\n\tc\td"]
    {
        check(file, &["a = b", "c = d"]);
    }
    for file in ["a؛ b\nc؛ d", "a، b\nc، d"] {
        check(file, &["a = b", "c = d"]);
    }
    check("Animals\na\tb\nc\td\te\nf\tg", &["a = b", "f = g", "no_right_answer@1", "extra_cells@3"]);
}

#[test]
fn a_separator_is_not_guessed() {
    check("5 - 3 = 2\n7 - 4 = 3", &["unclear_separator"]);
    check("5 - 3 = 2\n7 + 1 = 8", &["5 - 3 = 2", "7 + 1 = 8"]);
    check("a - b; c\nd - e", &["a = b; c", "d = e"]);
    check("Q1: a?\nA1: b\n\nQ2: c?\nA2: d", &["unknown_layout"]);
    check("5 - 3?,2,3,4\n7 - 1?,6,5,4", &["no_header"]);
}

#[test]
fn a_code_fence_is_no_part_of_a_question() {
    check("```text\nq\nA. x\nB. y\nANSWER: B\nr\n```", &["q = y ~ x", "no_right_answer@6"]);
}

#[test]
fn json_names_what_it_does_not_use() {
    let list = r#"[{"text": "q", "right": ["a"], "false": ["b"]}, {"text": "r", "right": "a"}]"#;
    check(list, &["q = a", "bad_json@2", "(column_left_out@1)"]);
}

#[test]
fn cards_are_taken_literally() {
    check("\"to be\tser\nor not\"\t\"no\"", &["\"to be = ser", "or not\" = \"no\""]);
    check("\"two\nlines\"\t\"a \"\"b\"\"\"", &["two\nlines = a \"b\""]);
    check(
        "bold\t<b></b>\nred\t{#f00}\nx\t'=",
        &["bold = <b></b>", "red = {#f00}", "x = '=", "(looks_like_html@1)"],
    );
    check("up\tdown\nin\tout\non\toff\nfront\tback", &["up = down", "in = out", "on = off", "front = back"]);
}

#[test]
fn anki_notes_become_text() {
    let head = "#separator:Semicolon\n#html:true\n#guid column:1\n";
    check(
        format!(
            "{head}g;H<sub>2</sub>O<br>x<sup>y</sup>;\"1 < 2 &amp; &eacute;&#x4e2d;&Omega;&yuml; <vector>\""
        ),
        &["H₂O\nx^(y) = 1 < 2 & é中Ωÿ <vector>"],
    );
    check(
        format!("{head}g;a[sound:a.mp3];<style>b {{}}</style>b;c"),
        &["a = b", "(media_left_out@4)", "(column_left_out@4)"],
    );
    check(format!("{head}g;{{{{c1::Paris::city}}}} is big;"), &["_____ (city) is big = Paris"]);
    let faulty =
        format!("{head}g;<img src=a.png>;b\ng;e<sup>x<sup>2</sup></sup>;b\ng;{{{{c1::a}}}} {{{{c2::b}}}};");
    check(faulty, &["picture@4", "picture@5", "unsupported_kind@6"]);
    check("#separator:tab,\n#html:true,\na &amp; b,c", &["a & b = c"]);
    check("#separator:tab\n{{c1::a}}, b", &["_____, b = a"]);
    check("#separator:tab\n#html:false\n<b>\t&amp;", &["<b> = &amp;"]);
}

#[test]
fn aiken_is_read_as_people_type_it() {
    check(
        "q\non\na) x\nb) y\ngoes on\nanswer: b\nr\n\nA.\tx\n\nB.\ty\n\nANSWER : A, B",
        &["q\non = y\ngoes on ~ x", "r = x = y"],
    );
    check("A. Lincoln was\nA. tall\nB. short\nANSWER: A", &["A. Lincoln was = tall ~ short"]);
    check("q\na) 2\nb) 3\nCorrect: a) 2\nr\na) x\nb) y\nAnswer: a) y", &["q = 2 ~ 3", "bad_key@5"]);
    let faulty = "Quiz\n\nq\nA. x\nB. y\nr\nA. x\nB. y\nANSWER: C\ns\nA. x\nA. y\nANSWER: A";
    check(faulty, &["no_right_answer@1", "no_right_answer@3", "key_out_of_range@6", "ambiguous_key@10"]);
}

#[test]
fn gift_has_three_usable_kinds() {
    check(
        "$CATEGORY: a/b\n\n::t::[html]<p>a\\: b</p>{\n\t=x#yes\n\n\t~y\\=z\n####why\n}",
        &["a: b = x ~ y=z"],
    );
    check("a{false#no#yes}\nb {=x =y}\nc{z}", &["a = False ~ True", "b = x = y", "c = z"]);
    check(
        "Two {~is=are} more.\n\nq {~%50%a ~%50%b ~%-100%c}",
        &["Two _____ more. = are ~ is", "q = a = b ~ c"],
    );
    check("one\nline\\nnext {T}", &["one line\nnext = True ~ False"]);
    check("q {=a ~b\n~c ~d}", &["q = a ~ b ~ c ~ d"]);
    check("q {=a ~%50%b}", &["q = a ~ b", "(partial_credit@1)"]);
}

#[test]
fn other_gift_is_named() {
    for file in ["q {#3:1}", "q {=a -> b =c -> d}", "::t:: q {}", "::t:: words", "a {=b} c {=d} e"] {
        check(file, &["unsupported_kind@1"]);
    }
    check("q {=x = 4 ~5}\n\nr {= a = b}", &["r = a = b", "bad_gift@1"]);
    check("q {=2+2=4 ~5}\n\nr {=a ~b\n\ns {T}", &["s = True ~ False", "bad_gift@1", "bad_gift@3"]);
}
