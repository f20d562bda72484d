//! `npm run ablate`: switches each veto and word class off in turn, and shows some readings that change.
//!
//! The replies are those of `tests/reading/` and `bench/replies/suites/`, and of the suite files that
//! `ASKBACK_SUITES` lists, as `PATH` lists folders. Word lists are indexed once, so each switch has its own process.

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use askback::reading::Veto;
use serde_json::Value;

use crate::cases::Scene;

/// A switch is shown with this many of its changes. Looking no further saves most of the time.
const SHOWN: usize = 2;

fn files_in(folder: &str) -> Vec<PathBuf> {
    let files: BTreeSet<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.into_iter().collect()
}

fn copy(scene: &Scene) -> Scene {
    let Scene { locale, question, fields, known } = scene;
    Scene { locale: locale.clone(), question: question.clone(), fields: fields.clone(), known: known.clone() }
}

/// The replies of a file in the format of `cases.rs` or `vetoes.rs`.
fn test_cases(path: &Path, locale: &str) -> Vec<(Scene, String)> {
    let (mut scene, mut cases) = (Scene::default(), Vec::new());
    for line in fs::read_to_string(path).unwrap().lines() {
        let read = line.rsplit_once(" => ").or(line.rsplit_once(" ~> ")).map(|(replies, _)| replies);
        let mut replies = read.unwrap_or_default();
        match line.split_once(' ').filter(|_| read.is_none()).unwrap_or_default() {
            ("##", question) => {
                scene = Scene { locale: locale.into(), question: question.into(), ..Scene::default() }
            }
            ("field", field) => scene.fields.push(serde_json::from_str(field).unwrap()),
            ("known", values) => scene.known = serde_json::from_str(values).unwrap(),
            ("locale", locale) => scene.locale = locale.into(),
            ("+" | "-", rest) => replies = rest.split_once(": ").unwrap_or_default().1,
            _ => {}
        }
        cases.extend(
            replies.split(" | ").filter(|reply| !reply.is_empty()).map(|reply| (copy(&scene), reply.into())),
        );
    }
    cases
}

/// The replies of a suite that open their conversation, or answer its summary.
fn suite_cases(path: &Path) -> Vec<(Scene, String)> {
    let case = |line: &str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let text = |key: &str| case[key].as_str().unwrap_or_default().to_owned();
        let fields = case["fields"].as_array()?.clone();
        let known = case["known"].as_object().cloned().unwrap_or_default();
        let scene = Scene { locale: text("locale"), question: text("question"), fields, known };
        case["before"].is_null().then(|| (scene, text("reply")))
    };
    fs::read_to_string(path).unwrap().lines().filter_map(case).collect()
}

fn all_cases() -> Vec<(Scene, String)> {
    let mut cases = test_cases(Path::new("tests/reading/vetoes.txt"), "en");
    for locale in ["en", "fr", "zh"] {
        cases.extend(
            files_in(&format!("tests/reading/{locale}")).iter().flat_map(|path| test_cases(path, locale)),
        );
    }
    let mut suites = files_in("bench/replies/suites");
    suites.extend(env::var_os("ASKBACK_SUITES").iter().flat_map(env::split_paths));
    cases.extend(suites.iter().flat_map(|path| suite_cases(path)));
    cases
}

fn reading(scene: &Scene, reply: &str) -> String {
    let analysis = scene.read(reply);
    match analysis.certain() {
        Some(commands) => format!("{commands:?}"),
        None => format!("relayed, or with no model {:?}", analysis.without_model()),
    }
}

/// Every veto, and every class that a word list gives to a word.
fn switches() -> Vec<String> {
    let lists = ["common.txt", "en/words.txt", "fr/words.txt", "zh/words.txt"];
    let lists = lists.map(|list| fs::read_to_string(format!("src/language/{list}")).unwrap()).join("\n");
    let heads = lists.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
    let senses = heads.flat_map(|(head, _)| head.split(", "));
    let classes: BTreeSet<_> = senses.filter_map(|sense| sense.split([' ', '+']).next()).collect();
    let vetoes = Veto::ALL.iter().map(|veto| format!("Veto::{veto:?}"));
    vetoes.chain(classes.iter().map(|class| format!("Class::{class}"))).collect()
}

#[test]
#[ignore = "it takes minutes, and reports rather than tests"]
fn report() {
    let baseline = Path::new(env!("CARGO_TARGET_TMPDIR")).join("readings.txt");
    let cases = all_cases();
    if env::var_os("ASKBACK_WITHOUT").is_some() {
        let before = fs::read_to_string(baseline).unwrap();
        let changes = cases.iter().zip(before.lines()).filter_map(|((scene, reply), before)| {
            let after = reading(scene, reply);
            (after != before).then(|| format!("\n    {reply:?}: {before} becomes {after}"))
        });
        return println!("{}", changes.take(SHOWN).collect::<String>());
    }

    let readings: Vec<String> = cases.iter().map(|(scene, reply)| reading(scene, reply)).collect();
    fs::write(baseline, readings.join("\n")).unwrap();
    let mut idle = Vec::new();
    for switch in switches() {
        let mut itself = Command::new(env::current_exe().unwrap());
        itself
            .args(["ablation::report", "--exact", "--ignored", "--nocapture"])
            .env("ASKBACK_WITHOUT", &switch);
        let output = itself.output().unwrap();
        assert!(output.status.success(), "without {switch}: {}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8_lossy(&output.stdout);
        let changes: Vec<&str> = printed.lines().filter(|line| line.starts_with("    ")).collect();
        if changes.is_empty() {
            idle.push(switch);
        } else {
            println!("{switch}\n{}", changes.join("\n"));
        }
    }
    println!("\nThese change none of {} readings: {}", cases.len(), idle.join(" "));
}
