//! An array: the visitor says how many items there are, and is then asked for each.

use std::mem;

use super::{Fields, Purpose};
use crate::import::draft::as_text;
use crate::import::form::{self, Asked};
use crate::import::schema::Schema;
use crate::import::shape::{self, Leaf, Member, Shape};
use crate::import::{Remark, names, phrase::Result, rules};

/// The most items that a list is asked for.
const ITEMS: u64 = 100;

impl<'a> Fields<'a, '_> {
    /// The schema of an array's items, if they are asked for one by one. An array of choices is one field.
    pub(super) fn item_of(&self, array: &Schema<'a>) -> Result<Option<Schema<'a>>> {
        if array.get("prefixItems").is_some() || array.get("items").is_some_and(|items| items.is_array()) {
            return Err(Remark::Tuple.into());
        }
        let Some(item) = array.get("items") else { return Ok(None) };
        let item = self.resolver.resolve(&[item])?;
        let is_list = match self.purpose {
            Purpose::Flow => self.is_object(&item),
            Purpose::Elicitation => false,
            Purpose::Request(_) => rules::choices(&item, &self.resolver)?.is_none(),
        };
        Ok(is_list.then_some(item))
    }

    pub(super) fn add_list(
        &mut self,
        path: &[String],
        array: &Schema<'a>,
        item: &Schema<'a>,
        is_required: bool,
    ) -> Result<Shape> {
        self.check_room()?;
        let place = path.join(".");
        let limit = |keyword| array.get(keyword).and_then(rules::whole_size);
        let (least, most) = (limit("minItems").unwrap_or(0), limit("maxItems").unwrap_or(ITEMS).min(ITEMS));
        if least > most {
            return Err(Remark::Uncountable.into());
        }
        let (name, label) = self.name_and_label(path, array);
        let [repeat_step, heading_step, item_step] = ["", "_heading", "_item"]
            .map(|end| self.step_ids.claim(&format!("{}{end}", names::shortened(&name))));

        let outer = (mem::take(&mut self.form), mem::take(&mut self.flattened));
        let member = self.add_item(path, array, item);
        let mut item_form = mem::replace(&mut self.form, outer.0);
        self.flattened = outer.1;
        let member = member?;
        if item_form.asked.is_empty() {
            return Err(Remark::EmptyItems.into());
        }
        item_form.offer_if_all_optional();

        let mut rules = vec![("type", "integer".into()), ("min", least.into()), ("max", most.into())];
        let count_label = |list: &str| match self.purpose {
            Purpose::Request(messages) => messages.fill("countLabel", &[("label", list)]),
            _ => names::count_label(list),
        };
        if let Some(messages) = self.messages() {
            rules.push(("question", as_text(&messages.fill("askCount", &[("label", &label)])).into()));
            rules.push(("required", is_required.into()));
        } else if !is_required {
            rules.push(("skippable", true.into()));
        }
        let count = self.form.names.claim(&format!("{}_count", names::shortened(&name)));
        let long_label = count_label(&self.long_label(path, array));
        let field = self.draft.try_field(&place, &count, &count_label(&label), rules)?;
        self.draft.note(&place, Remark::Counted.with([most.to_string()]));
        if array.get("contains").is_some() {
            self.draft.note(&place, Remark::Unchecked.with(["contains"]));
        }
        self.form.asked.push(Asked { path: path.to_vec(), field, long_label });
        let steps = form::ListSteps { repeat: repeat_step, heading: heading_step, item: item_step.clone() };
        self.form.lists.push(form::List { name, label, count: count.clone(), steps, item: item_form });
        Ok(Shape::List(shape::List {
            count: Leaf { name: count, ..Leaf::default() },
            item_step,
            item: Box::new(member),
            has_unique_items: array.get("uniqueItems").is_some_and(|flag| flag == true),
        }))
    }

    fn add_item(&mut self, path: &[String], array: &Schema<'a>, item: &Schema<'a>) -> Result<Member> {
        if self.is_object(item) {
            let shape = self.add_members(&path.join("."), path, item, true)?;
            return Ok(Member { shape, is_required: true, is_nullable: false, default: None });
        }
        self.add_value(path, &item.worded_as(array), true)
    }
}
