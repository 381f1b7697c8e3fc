//! A CSV file with a header row, as spreadsheets save it.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use csv::{Reader, ReaderBuilder, StringRecord, Trim};
use encoding_rs_io::DecodeReaderBytes;

const MAX_ROWS: usize = 1_000_000;

pub struct Sheet {
    text: String,
    /// Where the header begins, below any title or comment.
    start: usize,
    header: StringRecord,
}

pub struct Column(usize);

pub struct Row<'a> {
    sheet: &'a Sheet,
    fields: StringRecord,
}

impl Sheet {
    /// The header is the first line that has one of `columns` as a field, or else the very first.
    pub fn read(file: impl Read, columns: &[&str]) -> Result<Self> {
        let mut text = String::new();
        DecodeReaderBytes::new(file)
            .read_to_string(&mut text)
            .context("it is not UTF-8 or UTF-16 text")?;
        let is_a_column = |field: &str| {
            columns.iter().any(|name| field.trim().trim_matches('"').eq_ignore_ascii_case(name))
        };
        let is_the_header = |line: &str| {
            !line.starts_with(['/', '#']) && line.split([',', ';', '\t']).any(is_a_column)
        };
        let above = text.split_inclusive(['\r', '\n']).take_while(|line| !is_the_header(line));
        let start =
            Some(above.map(str::len).sum()).filter(|start| *start < text.len()).unwrap_or(0);
        Ok(Self { header: reader(&text[start..]).headers()?.clone(), start, text })
    }

    #[allow(dead_code, reason = "no tool writes links as JSON")]
    pub fn is_json(&self) -> bool {
        self.text.trim_start().starts_with('{')
    }

    #[allow(dead_code, reason = "links have one layout")]
    pub fn has(&self, name: &str) -> bool {
        self.header.iter().any(|column| column.eq_ignore_ascii_case(name))
    }

    /// The reader's own count stops at the blank lines, or the LF of a CRLF, before a row.
    fn line_at(&self, byte: usize) -> usize {
        let rest = self.text[self.start + byte..].trim_start_matches(['\r', '\n']);
        self.text[..self.text.len() - rest.len()]
            .replace("\r\n", "\n")
            .matches(['\r', '\n'])
            .count()
            + 1
    }

    pub fn column(&self, name: &str) -> Result<Column> {
        let header = &self.header;
        let mut found = (0..header.len()).filter(|index| header[*index].eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (Some(index), None) => Ok(Column(index)),
            (Some(_), Some(_)) => bail!("line {}: two columns are named `{name}`", self.line_at(0)),
            (None, _) => {
                let found: String =
                    header.iter().collect::<Vec<_>>().join(",").chars().take(80).collect();
                bail!(
                    "line {}: expected a header with a `{name}` column, found {found:?}",
                    self.line_at(0)
                )
            }
        }
    }

    /// The rows that are not empty.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_>>> {
        let is_empty = |row: &csv::Result<StringRecord>| {
            row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty))
        };
        let rows =
            reader(&self.text[self.start..]).into_records().filter(move |row| !is_empty(row));
        rows.enumerate().map(|(index, fields)| {
            ensure!(index < MAX_ROWS, "it has more than the limit of {MAX_ROWS} rows");
            let row = Row { sheet: self, fields: fields? };
            ensure!(
                row.fields.iter().skip(self.header.len()).all(str::is_empty),
                "line {}: it has {} fields and the header has {}; is there a comma in a number?",
                row.line(),
                row.fields.len(),
                self.header.len()
            );
            Ok(row)
        })
    }
}

fn reader(text: &str) -> Reader<&[u8]> {
    // Spreadsheets also save with semicolons or tabs, and the header's first one tells which.
    let delimiter =
        text.bytes().find(|byte| b",;\t\n".contains(byte)).filter(|byte| *byte != b'\n');
    ReaderBuilder::new()
        .delimiter(delimiter.unwrap_or(b','))
        .trim(Trim::All)
        .flexible(true)
        .from_reader(text.as_bytes())
}

impl Row<'_> {
    pub fn text(&self, column: &Column) -> &str {
        self.fields.get(column.0).unwrap_or_default()
    }

    /// `None` if the cell is empty.
    pub fn cell<T>(
        &self,
        column: &Column,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let (name, field) = (&self.sheet.header[column.0], self.text(column));
        let parsed = (!field.is_empty()).then(|| parse(field)).transpose();
        parsed.with_context(|| format!("line {}: `{name}` is {field:?}", self.line()))
    }

    pub fn required<T>(&self, column: &Column, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let name = &self.sheet.header[column.0];
        self.cell(column, parse)?
            .with_context(|| format!("line {}: `{name}` is empty", self.line()))
    }

    pub fn line(&self) -> usize {
        self.sheet.line_at(self.fields.position().map_or(0, |position| position.byte() as usize))
    }
}
