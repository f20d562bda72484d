//! The statements on the pages of a run's long lists.

use std::ops::Range;

use sqlx::AnyConnection;

use super::key::RunKey;
use super::pool::Store;

pub struct Page {
    pub list: String,
    pub number: i64,
    pub items: String,
}

/// What a write does to one list.
pub struct ListChange {
    pub list: String,
    /// The pages with other numbers are deleted.
    pub keep_only: Option<Range<i64>>,
    /// These are added or replaced.
    pub pages: Vec<(i64, String)>,
}

impl Store {
    /// A run's pages in order, unless it has been written since it had this stamp.
    pub async fn pages(&self, run: &RunKey, stamp: &str) -> sqlx::Result<Option<Vec<Page>>> {
        let all = sqlx::query_as(
            "SELECT list, number, items FROM askback_run_pages WHERE flow_id = $1 AND session_id = $2 \
             ORDER BY list, number",
        );
        let rows: Vec<(String, i64, String)> =
            self.timely(all.bind(&run.flow_id).bind(&run.session_id).fetch_all(&self.pool)).await?;
        let same = sqlx::query(
            "SELECT stamp FROM askback_runs WHERE flow_id = $1 AND session_id = $2 AND stamp = $3",
        );
        let same = same.bind(&run.flow_id).bind(&run.session_id).bind(stamp).fetch_optional(&self.pool);
        let pages = rows.into_iter().map(|(list, number, items)| Page { list, number, items });
        Ok(self.timely(same).await?.map(|_| pages.collect()))
    }
}

pub(super) async fn change(
    connection: &mut AnyConnection,
    run: &RunKey,
    change: &ListChange,
) -> sqlx::Result<()> {
    let on_list =
        |sql: &'static str| sqlx::query(sql).bind(&run.flow_id).bind(&run.session_id).bind(&change.list);
    if let Some(kept) = &change.keep_only {
        let delete = on_list(
            "DELETE FROM askback_run_pages WHERE flow_id = $1 AND session_id = $2 AND list = $3 \
             AND (number < $4 OR number >= $5)",
        );
        delete.bind(kept.start).bind(kept.end).execute(&mut *connection).await?;
    }
    for (number, items) in &change.pages {
        let write = on_list(
            "INSERT INTO askback_run_pages (flow_id, session_id, list, number, items) VALUES ($1, $2, $3, $4, $5) \
             ON CONFLICT (flow_id, session_id, list, number) DO UPDATE SET items = excluded.items",
        );
        write.bind(number).bind(items).execute(&mut *connection).await?;
    }
    Ok(())
}
