//! Makes a template pay for the whole of each value that it handles.
//!
//! minijinja charges a list for its own slots only. Lists that repeat one another are thus nearly free to
//! build, and printing or comparing them then takes any amount of time and memory. Here a value is paid for
//! in depth wherever it enters an expression or can grow: at a variable, a `*` or a filter.

use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, State, Value,
    machinery::{self, Instruction, Instructions, Token},
    syntax::SyntaxConfig,
    value::ValueKind,
};

use crate::limits;

/// The names of two filters: [`pay`], and one that changes nothing.
const PAY: &str = "__pay";
const SAME: &str = "__same";
/// What a list's item, a map's key or a map's value weighs, beside the bytes of its text.
const PART_BYTES: u64 = 8;
/// minijinja's own rate.
const BYTES_PER_FUEL: u64 = 64;

/// Renders a template within the environment's fuel.
pub(super) fn render(mut environment: Environment, source: &str, values: Value) -> Result<String, Error> {
    environment.add_filter(PAY, pay);
    environment.add_filter(SAME, |value: Value| value);
    let source = without_constant_products(source)?;
    let template = environment.template_from_str(&source)?;
    let compiled = machinery::get_compiled_template(&template);
    let instructions = metered(&compiled.instructions);
    let mut text = String::new();
    let mut output = machinery::make_string_output(&mut text);
    machinery::eval(&environment, &instructions, values, &compiled.blocks, &mut output, AutoEscape::None)?;
    Ok(text)
}

/// The source, with a filter before each `*` that multiplies. The compiler would otherwise work out a
/// product of constants, and whatever is made of it, with no fuel at all.
pub(super) fn without_constant_products(source: &str) -> Result<String, Error> {
    let mut written = String::new();
    let (mut copied, mut may_unpack) = (0, false);
    for token in machinery::tokenize(source, false, SyntaxConfig::default()) {
        let (token, span) = token?;
        if matches!(token, Token::Mul) && !may_unpack {
            let at = span.start_offset as usize;
            written.extend([&source[copied..at], "|", SAME]);
            copied = at;
        }
        may_unpack = matches!(token, Token::ParenOpen | Token::Comma);
    }
    Ok(written + &source[copied..])
}

/// The same instructions, with a call of [`pay`] after each one whose result is to be paid for.
fn metered<'source>(plain: &Instructions<'source>) -> Instructions<'source> {
    use Instruction as I;
    const UNCACHED: u8 = u8::MAX;
    let mut metered = Instructions::new(plain.name(), plain.source());
    let mut moved_to = Vec::new();
    for (at, instruction) in (0..).map_while(|at| Some((at, plain.get(at)?))) {
        let line = plain.get_line(at).and_then(|line| line.try_into().ok()).unwrap_or(1);
        moved_to.push(metered.add_with_line(instruction.clone(), line));
        let pays = match instruction {
            // Of `a.b.c`, only `c` is handled.
            I::Lookup(_) | I::GetAttr(_) => !matches!(plain.get(at + 1), Some(I::GetAttr(_))),
            I::Mul | I::ApplyFilter(..) => true,
            _ => false,
        };
        if pays {
            for payment in [I::DupTop, I::ApplyFilter(PAY, Some(1), UNCACHED), I::DiscardTop] {
                metered.add(payment);
            }
        }
    }
    for &at in &moved_to {
        if let Some(
            I::Iterate(target)
            | I::Jump(target)
            | I::JumpIfFalse(target)
            | I::JumpIfFalseOrPop(target)
            | I::JumpIfTrueOrPop(target)
            | I::BuildMacro(_, target, _),
        ) = metered.get_mut(at)
        {
            // A jump past the last instruction ends the template.
            *target = moved_to.get(*target as usize).copied().unwrap_or(u32::MAX);
        }
    }
    metered
}

/// Charges fuel for every part of a value, and stops as soon as there is none left.
fn pay(state: &State, value: &Value) -> Result<(), Error> {
    fn weigh(state: &State, value: &Value, depth: usize, owed: &mut u64) -> Result<(), Error> {
        *owed += PART_BYTES + value.as_str().map_or(0, |text| text.len() as u64);
        state.consume_fuel(*owed / BYTES_PER_FUEL)?;
        *owed %= BYTES_PER_FUEL;
        if value.as_object().is_none() {
            return Ok(());
        }
        let too_deep = || Error::new(ErrorKind::InvalidOperation, "a value nests too deep");
        let depth = depth.checked_sub(1).ok_or_else(too_deep)?;
        value.try_iter().into_iter().flatten().try_for_each(|item| {
            let member = (value.kind() == ValueKind::Map).then(|| value.get_item(&item)).transpose()?;
            [item].iter().chain(&member).try_for_each(|part| weigh(state, part, depth, owed))
        })
    }
    weigh(state, value, limits::SNAPSHOT_DEPTH, &mut 0)
}
