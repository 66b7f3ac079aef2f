//! The language server, through its protocol.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::client::{Client, position_of};
use crate::layering::files_under;

const PROGRAM: &str = r#"!buffer = memref<4xf32>
module attributes {gpu.container_module} {
  gpu.module @kernels [#rocdl.target<chip = "gfx1100">] {
    gpu.func @fill(%out: !buffer, %n: index) kernel {
      %zero = arith.constant 0.0 : f32
      %oops = arith.addf %zero %zero : f32
      cf.br ^store
    ^store:
      memref.store %zero, %out[%n] : !buffer
      gpu.return
    }
  }
  func.func @main(%out: !buffer, %n: index) {
    gpu.launch_func @kernels::@fill blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%out : !buffer, %n : index)
    return
  }
}
"#;

fn opened(text: &str) -> Client {
    let mut client = Client::start(json!({}));
    client.open(text);
    client
}

#[test]
fn independent_errors_come_once_each() {
    let found = Client::start(json!({})).problems(
        r#"func.func @broken_header(%a i32) -> i32 {
  %b = arith.addi %a, %a i32
  %c = arith.muli %b, %missing : i32
  %d = arith.extsi %a : i32 to i16
  return %c : i32
}
func.func @caller(%x: f32) {
  %y = call @broken_header(%x) : (f32) -> f32
  %z = arith.addi %x, %x : f32
  %w = arith.negf %x : f16
  %v = arith.negf %x : f16
  call @nowhere() : () -> ()
  return
}"#,
    );
    let lines: Vec<_> = found.iter().map(|(line, ..)| *line).collect();
    assert_eq!(lines, [0, 1, 2, 3, 8, 9, 11], "{found:#?}");
}

#[test]
fn a_missing_brace_is_found_by_the_indentation() {
    let text = "func.func @f(%c: i1) {\n  scf.if %c {\n    gpu.barrier\n  }\n  return\n}\nfunc.func private @g()\n";
    let mut client = Client::start(json!({}));
    assert_eq!(client.problems(&text.replace("  }\n", "")), [(2, "".into(), "expected '}' to end the region".into())]);
    assert_eq!(client.problems(&text.replace("%c {", "%c")), [(1, "".into(), "expected '{' to begin a region".into())]);
    assert_eq!(
        client.problems(&text.replace("  }\n", "  }\n  }\n")),
        [(4, "}".into(), "this '}' ends no region".into())]
    );
}

#[test]
fn ranges_are_exact() {
    let mut client = Client::start(json!({}));
    for (text, underlined) in [
        ("gpu.module @m [#rocdl.target<chip = \"gfx90a\", O = 4>] {}", "4"),
        ("gpu.module @m [#nvvm.target<link = [1], O = 3>] {}", "[1]"),
        ("gpu.module @m [#rocdl.target<chpi = \"gfx90a\">] {}", "chpi"),
        ("gpu.module @m [#rocdl.target<chip = \"gfx9000\">] {}", "gfx9000"),
        ("#t = #rocdl.target<features = \"+xnack,+nonsense\">\ngpu.module @m [#t] {}", "nonsense"),
        ("func.func private @f(!undefined)", "undefined"),
        ("func.func @f() -> i32 {\n  return loc(\"elsewhere\":9:9)\n}", "return"),
        ("func.func private @f()\n42", "42"),
    ] {
        let found = client.problems(text);
        assert!(matches!(&found[..], [(_, only, _)] if only == underlined), "{text}: {found:?}");
    }
}

#[test]
fn notes_are_related_information() {
    let found = Client::start(json!({})).open("func.func private @f()\nfunc.func private @f()");
    let note = &found[0]["relatedInformation"][0];
    assert_eq!(note["message"], "see existing symbol definition here");
    assert_eq!(note["location"]["range"]["start"], json!({"line": 0, "character": 0}));
}

#[test]
fn columns_follow_the_encoding_in_both_directions() {
    for (offered, column) in [("utf-16", 22), ("utf-8", 25)] {
        let mut client = Client::start(json!({"general": {"positionEncodings": [offered]}}));
        let found = client.open("// é\r\n#a = [\"é😀\", 1, 2,    #b]\r\n");
        assert_eq!(found[0]["range"]["start"], json!({"line": 1, "character": column + 1}));
        let range = json!({"start": {"line": 1, "character": column}, "end": {"line": 1, "character": column + 2}});
        assert_eq!(client.change(json!([{"range": range, "text": "3"}])), Vec::<Value>::new());
    }
}

#[test]
fn chunks_stand_alone_and_follow_edits() {
    let mut client = Client::start(json!({}));
    let found = client.open("func.func private @f()\n// -----\nfunc.func private @f()\n// -----\nnonsense.op\n");
    assert_eq!((found.len(), &found[0]["range"]["start"]["line"]), (1, &json!(4)));
    let start = json!({"line": 0, "character": 0});
    let found = client.change(json!([{"range": {"start": start, "end": start}, "text": "\n\n"}]));
    assert_eq!((found.len(), &found[0]["range"]["start"]["line"]), (1, &json!(6)));
    assert_eq!(client.change(json!([{"text": "module {}"}])), Vec::<Value>::new());
}

const MODULES: &str = r#"!word = i32
func.func @top(%x: !word) -> !word {
  %y = func.call @helper(%x) : (i32) -> i32
  return %y : i32
}
func.func private @helper(i32) -> i32
module @first {
  memref.global @table : memref<4xi32>
  func.func @top() {
    %table = memref.get_global @table : memref<4x!word>
    return
  }
  module @inner {
    func.func @loop() {
      func.call @loop() : () -> ()
      return
    }
  }
}
module @second attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @idle(%x: i32) kernel {
      gpu.return
    }
  }
  func.func @main(%n: index, %x: i32) {
    gpu.launch_func @kernels::@idle blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%x : i32)
    return
  }
}
"#;

#[test]
fn an_edit_reaches_the_bodies_that_depend_on_it() {
    let mut client = Client::start(json!({}));
    let edits = [
        ("private @helper", "private @renamed", 2),
        ("!word = i32", "!word = i64", 2),
        ("global @table :", "global @renamed :", 9),
        ("@idle(%x: i32)", "@idle(%x: f32)", 26),
        ("gpu.module @kernels", "gpu.module @renamed", 26),
        ("attributes {gpu.container_module} ", "", 26),
        ("module @first", "%table = arith.constant 0 : i32 module @first", 9),
    ];
    for (old, new, line) in edits {
        assert_eq!(client.open(MODULES), [] as [Value; 0]);
        let found = client.change(json!([{"text": MODULES.replacen(old, new, 1)}]));
        assert!(found.iter().any(|it| it["range"]["start"]["line"] == line), "{new}: {found:?}");
        assert_eq!(client.change(json!([{"text": MODULES}])), [] as [Value; 0], "{new}");
    }
}

#[test]
fn an_edit_gives_what_opening_the_result_would() {
    let read =
        |name| fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/kernels").join(name)).unwrap();
    let (mut editing, mut opening, mut random) =
        (Client::start(json!({})), Client::start(json!({})), fastrand::Rng::with_seed(7));
    let [launches, calls] = ["host-any-two-streams.mlir", "ll-any-hash-table-library.mlir"].map(read);
    let nested = format!("{MODULES}module @launches {{\n{launches}}}\n");
    let faulty = MODULES
        .replace("func.call @loop() : () -> ()", "func.call @lop() : () -> ()")
        .replace("%x : i32)", "%n : index)");
    for (original, rounds) in [(launches, 20), (calls, 20), (nested, 20), (MODULES.into(), 300), (faulty, 300)] {
        editing.open(&original);
        for _ in 0..rounds {
            let mut texts = vec![original.clone()];
            for _ in 0..2 {
                let mut text = texts[texts.len() - 1].clone();
                let start = random.usize(..text.len() - 8);
                text.replace_range(start..start + random.usize(..8), ["", "}", "{", "x"][random.usize(..4)]);
                texts.push(text);
            }
            for text in texts {
                assert_eq!(editing.change(json!([{"text": text}])), opening.open(&text), "{text}");
            }
        }
    }
    editing.open(PROGRAM);
    editing.change(json!([{"text": PROGRAM.replace("0.0", "1.0")}]));
    assert_eq!(editing.ask("references", "@fill(", json!({})).as_array().unwrap().len(), 2);
}

#[test]
fn a_barrier_is_judged_by_its_launch_whichever_is_edited() {
    let text = "module attributes {gpu.container_module} {
      gpu.module @m { gpu.func @k() kernel {
        %id = gpu.thread_id x
        %bound = arith.constant 64 : index
        %is_inside = arith.cmpi ult, %id, %bound : index
        scf.if %is_inside { gpu.barrier }
        gpu.return
      } }
      func.func @main() {
        %one = arith.constant 1 : index
        %threads = arith.constant 32 : index
        gpu.launch_func @m::@k blocks in (%one, %one, %one) threads in (%threads, %one, %one)
        return
      }
    }";
    for (old, new, severities) in [("64", "48", &[][..]), ("64", "16", &[1]), ("32", "128", &[1])] {
        let found = opened(text).change(json!([{"text": text.replace(old, new)}]));
        assert_eq!(
            found.iter().map(|it| it["severity"].as_u64().unwrap()).collect::<Vec<_>>(),
            severities,
            "{found:?}"
        );
    }
}

#[test]
fn announced_errors_are_not_shown() {
    let mut client = Client::start(json!({}));
    let text =
        "// expected-error @+1 {{is unknown}}\narith.nonsense\n// expected-error @+1 {{other words}}\narith.rubbish\n";
    assert!(matches!(client.problems(text)[..], [(3, ..)]));
    assert_eq!(client.problems("module {\n  // expected-error @+1 {{expected operation name}}\n  module {}\n"), []);
    assert_eq!(client.problems("// RUN: gpuir-opt --allow-unregistered-dialect\n\"own.op\"() : () -> ()"), []);
}

#[test]
fn hover_works_beside_errors() {
    let mut client = opened(PROGRAM);
    for (at, expected) in [
        ("%zero, %out", &["%zero : f32", "arith.constant 0.0"][..]),
        ("%out[", &["%out : memref<4xf32>", "Argument #0", "gpu.func"]),
        ("arith.addf", &["Adds two floats", "lhs ',' rhs"]),
        ("gfx1100", &["Wave size: 32", "`+gfx11-insts`"]),
        ("!buffer, %n : index", &["!buffer = memref<4xf32>"]),
        ("@fill blocks", &["gpu.func @fill("]),
    ] {
        let shown = client.ask("hover", at, json!({}))["contents"]["value"].to_string();
        assert!(expected.iter().all(|part| shown.contains(part)), "{at}: {shown}");
    }
    assert_eq!(client.ask("hover", "attributes", json!({})), Value::Null);
}

#[test]
fn names_lead_to_their_definitions_and_references() {
    let mut client = opened(PROGRAM);
    for (at, definition, references) in [
        ("%zero %zero", "%zero =", 4),
        ("%out[", "%out: !buffer, %n: index) kernel", 2),
        ("^store\n", "^store:", 2),
        ("@fill blocks", "@fill(", 2),
        ("@kernels::", "@kernels [", 2),
        ("!buffer, %n : index", "!buffer =", 5),
    ] {
        assert_eq!(
            client.ask("definition", at, json!({}))[0]["range"]["start"],
            position_of(PROGRAM, definition),
            "{at}"
        );
        for include in [true, false] {
            let found = client.ask("references", at, json!({"context": {"includeDeclaration": include}}));
            assert_eq!(found.as_array().unwrap().len(), references - usize::from(!include), "{at}");
        }
    }
}

#[test]
fn renaming_keeps_to_the_scope_and_refuses_bad_names() {
    let mut client = opened(PROGRAM);
    let mut rename = |at, name| {
        let edit = client.ask("rename", at, json!({"newName": name}));
        edit["message"].as_str().map_or_else(|| client.edited(&edit), String::from)
    };
    assert_eq!(rename("%out[", "to"), PROGRAM.replacen("%out", "%to", 2));
    assert_eq!(rename("%zero =", "%z"), PROGRAM.replace("%zero", "%z"));
    assert_eq!(rename("^store:", "end"), PROGRAM.replace("^store", "^end"));
    assert_eq!(rename("!buffer =", "b"), PROGRAM.replace("!buffer", "!b"));
    assert_eq!(rename("@fill(", "a b"), PROGRAM.replace("@fill", "@\"a b\""));
    assert_eq!(rename("%zero =", "n"), "'%n' is already defined");
    assert_eq!(rename("%zero =", "a b"), "'%a b' is not a valid name");

    let generic = "\"func.func\"() <{sym_name = \"f\", function_type = () -> ()}> ({\n  func.call @f() : () -> ()\n  func.return\n}) : () -> ()";
    client.open(generic);
    let edit = client.ask("rename", "@f", json!({"newName": "g"}));
    assert_eq!(client.edited(&edit), generic.replace("\"f\"", "\"g\"").replace("@f", "@g"));
}

#[test]
fn the_structure_survives_errors() {
    let mut client = opened(&PROGRAM.replace("%n: index) kernel", "%n index) kernel"));
    fn names(symbols: &Value) -> String {
        symbols
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{}({})", it["name"].as_str().unwrap(), names(&it["children"])))
            .collect()
    }
    assert_eq!(names(&client.ask("documentSymbol", "", json!({}))), "!buffer()module(kernels(fill())main())");
    let folds = [(1, 15), (2, 10), (3, 9), (12, 14)].map(|(start, end)| json!({"startLine": start, "endLine": end}));
    assert_eq!(client.ask("foldingRange", "", json!({})), json!(folds));
    assert_eq!(client.ask("definition", "%n]", json!({}))[0]["range"]["start"], position_of(&client.text, "%n index"));
}

#[test]
fn tokens_have_their_types() {
    let mut client = opened("// é\n%c = arith.constant 1 : i32");
    let data = client.ask("semanticTokens/full", "", json!({}))["data"].clone();
    let legend = &client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let decode = |it: &[Value]| json!([it[0], it[1], it[2], legend[it[3].as_u64().unwrap() as usize]]);
    let expected = json!([
        [0, 0, 4, "comment"],
        [1, 0, 2, "variable"],
        [0, 5, 14, "method"],
        [0, 15, 1, "number"],
        [0, 4, 3, "type"]
    ]);
    assert_eq!(data.as_array().unwrap().chunks(5).map(decode).collect::<Value>(), expected);
}

#[test]
fn completion_fits_the_place() {
    let mut client = Client::start(json!({}));
    let in_kernel = |line: &str| PROGRAM.replace("%oops = arith.addf %zero %zero : f32", line);
    let in_target = |body: &str| PROGRAM.replace("rocdl.target<chip = \"gfx1100\">", body);
    for (text, wanted, unwanted) in [
        (in_kernel("%x = arith.ad‸"), "arith.addf", "gpu.barrier"),
        (PROGRAM.replace("    return", "    ‸"), "return", "f32"),
        (in_kernel("%x = arith.addf %‸"), "%zero", "%x"),
        (in_kernel("%x = arith.addf %zero, %zero : ‸"), "f32", "arith.addf"),
        (in_kernel("%x = gpu.thread_id ‸"), "y", "%zero"),
        (in_kernel("%x = llvm.mlir.zero : !‸"), "!llvm.ptr", "#gpu.dim"),
        (in_kernel("cf.br ^‸"), "^store", "%zero"),
        (PROGRAM.replace("    return", "    vector.print %‸"), "%out", "%zero"),
        (PROGRAM.replace("    return", "    call @‸"), "@main", "@fill"),
        (PROGRAM.replace("::@fill", "::@‸"), "@fill", "@main"),
        (in_target("rocdl.target<O = 3, ‸>"), "chip", "O"),
        (in_target("rocdl.target<chip = \"gfx‸\">"), "gfx942", "sm_90"),
        (in_target("nvvm.target<chip = ‸>"), "\"sm_90\"", "\"gfx942\""),
        (in_target("rocdl.target<features = \"+xnack,-‸\">"), "sramecc", "ptx80"),
        (in_target("rocdl.target<flags = {fast, ‸}>"), "daz", "chip"),
    ] {
        let position = position_of(&text, "‸");
        client.open(&text.replace('‸', ""));
        let answer = client.ask("completion", "", json!({"position": position}));
        let labels: Vec<_> =
            answer["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect();
        assert!(labels.contains(&wanted) && !labels.contains(&unwanted), "{wanted}: {labels:?}");
    }
}

#[test]
fn each_quick_fix_removes_its_error() {
    let mut client = Client::start(json!({}));
    let text = "gpu.module @m [#rocdl.target<chip = \"gfx90a\">] {\n  func.func @f(%value: f32) {\n    %r = math.sqrt %value : f32\n    return\n  }\n}\n";
    for (right, wrong) in [
        ("gfx90a", "gfx90aa"),
        ("chip", "chpi"),
        ("math.sqrt", "math.sqtr"),
        ("return", "retrun"),
        ("%value :", "%valeu :"),
    ] {
        let broken = text.replace(right, wrong);
        let range = client.open(&broken)[0]["range"].clone();
        let actions = client.ask("codeAction", "", json!({"range": range, "context": {"diagnostics": []}}));
        assert_eq!(client.edited(&actions[0]["edit"]), text);
        let announced = client.edited(&actions[1]["edit"]);
        assert!(announced.contains("// expected-error @below {{"), "{announced}");
        assert_eq!(client.problems(&announced), []);
    }
}

#[test]
fn formatting_works_beside_errors() {
    let mut client = opened("func.func @f() { // why\n%x   = arith.nonsense\n        return\n}\n");
    let edits = client.ask("formatting", "", json!({}));
    let formatted = client.edited(&json!({"changes": {&client.uri: edits}}));
    assert_eq!(formatted, "func.func @f() { // why\n  %x = arith.nonsense\n  return\n}\n");
}

#[test]
fn a_uri_without_an_authority_finds_its_project() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("gpuir.toml"), "allow-unregistered-dialect = true").unwrap();
    let mut client = Client::start(json!({}));
    client.uri = format!("file:{}", folder.path().join("input.mlir").display());
    assert!(client.problems("\"other.op\"() : () -> ()").is_empty());
}

#[test]
fn own_dialects_are_reloaded_and_their_faults_shown() {
    let folder = tempfile::Builder::new().prefix("own dialect").tempdir().unwrap();
    let definition = "dialect own\nop ping \"Sends a ping.\"\n  syntax attr-dict\n";
    fs::write(folder.path().join("gpuir.toml"), "dialect-files = [\"own.ops\"]").unwrap();
    fs::write(folder.path().join("own.ops"), definition).unwrap();
    let mut client = Client::start(json!({}));
    let uri_of = |name| format!("file://{}", folder.path().join(name).display()).replace(' ', "%20");
    client.uri = uri_of("input.mlir");
    assert!(matches!(client.problems("own.ping\nown.pong")[..], [(1, ..)]));
    assert!(client.ask("hover", "own.ping", json!({})).to_string().contains("Sends a ping."));
    assert!(client.ask("completion", "ping", json!({})).to_string().contains("own.ping"));

    let mut rewrite = |text: String| {
        fs::write(folder.path().join("own.ops"), text).unwrap();
        client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
        [client.receive()["params"].take(), client.receive()["params"].take()]
    };
    let [input, file] = rewrite(format!("{definition}  traits nonsense\n"));
    assert!(input["diagnostics"][0]["message"].as_str().unwrap().starts_with("the project cannot be loaded"));
    assert_eq!(
        (&file["uri"], &file["diagnostics"][0]["range"]["start"]["line"]),
        (&json!(uri_of("own.ops")), &json!(3))
    );
    let mended = rewrite(definition.replace("op ping", "op {ping,pong}"));
    assert_eq!(mended.map(|it| it["diagnostics"].clone()), [json!([]), json!([])]);
}

#[test]
fn a_bad_message_costs_only_itself() {
    let mut client = opened(PROGRAM);
    client.send_text("{not json");
    client.notify("textDocument/didChange", json!({"textDocument": 5}));
    assert_eq!(client.request("nonsense", Value::Null)["code"], -32601);
    assert_eq!(client.ask("hover", "", json!({"position": "here"}))["code"], -32602);
    assert_eq!(client.ask("hover", "", json!({"textDocument": {"uri": "file:///closed"}}))["code"], -32602);
    assert_eq!(client.ask("hover", "", json!({"position": {"line": 999, "character": 999}})), Value::Null);
    assert!(client.ask("hover", "%zero", json!({}))["contents"].is_object());
    assert!(
        matches!(&client.problems(&["module {\n", "}\n"].map(|line| line.repeat(10_000)).concat())[..], [(.., only)] if only.contains("nesting"))
    );
    assert!(client.stop());
}

/// Set `GPUIR_TEST_EVERY=1` to delete each token in turn.
#[test]
fn deleting_a_token_leaves_few_diagnostics() {
    let every = std::env::var("GPUIR_TEST_EVERY").map_or(47, |text| text.parse().unwrap());
    let token = regex::Regex::new(r#"//.*|"(\\.|[^"\\])*"|->|[%^#!@]?[\w$.]+|\S"#).unwrap();
    let mut kernels = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/kernels"));
    // A driver is not valid without its example.
    kernels.retain(|path| !path.parent().unwrap().ends_with("drivers"));
    let texts: Vec<String> = kernels.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let tokens = texts.iter().flat_map(|text| token.find_iter(text).map(move |found| (text, found)));
    let (mut client, mut counts) = (Client::start(json!({})), Vec::new());
    for (text, deleted) in tokens.filter(|(_, found)| !found.as_str().starts_with("//")).step_by(every) {
        let found = client.problems(&[&text[..deleted.start()], &text[deleted.end()..]].concat());
        assert!(found.iter().all(|(.., message)| !message.contains("internal error")), "{}", client.text);
        assert!(client.ask("documentSymbol", "", json!({}))[0].is_object(), "{}", client.text);
        counts.push(found.len());
    }
    let few = counts.iter().filter(|&&count| count <= 2).count();
    assert!(few * 100 >= counts.len() * 95, "{few} of {}", counts.len());
}

#[test]
fn a_client_gets_only_what_it_can_take() {
    let mut client = Client::with_only(json!({}));
    let found = client.open("module @outer {\nfunc.func private @f()\nfunc.func private @f()\n}");
    assert!(found[0]["relatedInformation"].is_null());
    assert!(found[0]["message"].as_str().unwrap().ends_with("see existing symbol definition here"));
    assert_eq!(client.ask("hover", "func.func", json!({}))["contents"]["kind"], "plaintext");
    assert_eq!(client.ask("documentSymbol", "", json!({}))[1]["containerName"], "outer");
    assert_eq!(
        (&client.capabilities["renameProvider"], &client.capabilities["codeActionProvider"]),
        (&json!(true), &Value::Null)
    );
}

#[test]
fn old_constants_and_dialects_are_freed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("gpuir.toml"), "dialect-files = [\"own.ops\"]").unwrap();
    let mut client = Client::start(json!({}));
    client.uri = format!("file://{}", folder.path().join("input.mlir").display());
    let mut size_after = |edits: std::ops::Range<usize>| {
        for edit in edits {
            let filler = format!("{edit:08}").repeat(12_500);
            let definition = format!("dialect own\n// {filler}\nop ping{edit} \"Pings.\"\n  syntax attr-dict\n");
            fs::write(folder.path().join("own.ops"), definition).unwrap();
            assert_eq!(
                client.problems(&format!("own.ping{edit} {{a = dense<\"0x{filler}\"> : vector<50000xi8>}}")),
                []
            );
        }
        client.resident_bytes()
    };
    // Keeping them would take 30 MB.
    let (early, late) = (size_after(0..10), size_after(10..210));
    assert!(late < early + (4 << 20), "grew from {early} to {late}");
}
