//! A CSV file with a header row, as spreadsheets save it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::{Reader, ReaderBuilder, StringRecord, Trim};
use encoding_rs_io::DecodeReaderBytes;

const MAX_ROWS: usize = 1_000_000;

pub struct Sheet {
    text: String,
    header: StringRecord,
}

pub struct Column(usize);

pub struct Row<'a> {
    sheet: &'a Sheet,
    fields: StringRecord,
}

impl Sheet {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(File::open(path)?)
    }

    pub fn read(bytes: impl Read) -> Result<Self> {
        let mut text = String::new();
        DecodeReaderBytes::new(bytes)
            .read_to_string(&mut text)
            .context("it is not UTF-8 or UTF-16 text")?;
        Ok(Self { header: reader(&text).headers()?.clone(), text })
    }

    pub fn column(&self, name: &str) -> Result<Column> {
        let header = &self.header;
        let mut found = (0..header.len()).filter(|index| header[*index].eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (Some(index), None) => Ok(Column(index)),
            (Some(_), Some(_)) => bail!("line 1: two columns are named `{name}`"),
            (None, _) => {
                let found: String =
                    header.iter().collect::<Vec<_>>().join(",").chars().take(80).collect();
                bail!("line 1: expected a header with a `{name}` column, found {found:?}")
            }
        }
    }

    /// The rows that are not empty.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row<'_>>> {
        let is_empty = |row: &csv::Result<StringRecord>| {
            row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty))
        };
        let rows = reader(&self.text).into_records().filter(move |row| !is_empty(row));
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
    /// `None` if the cell is empty.
    pub fn cell<T>(
        &self,
        column: &Column,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let (name, field) =
            (&self.sheet.header[column.0], self.fields.get(column.0).unwrap_or_default());
        let parsed = (!field.is_empty()).then(|| parse(field)).transpose();
        parsed.with_context(|| format!("line {}: `{name}` is {field:?}", self.line()))
    }

    pub fn required<T>(&self, column: &Column, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let name = &self.sheet.header[column.0];
        self.cell(column, parse)?
            .with_context(|| format!("line {}: `{name}` is empty", self.line()))
    }

    /// The reader's own count stops at the blank lines, or the LF of a CRLF, before a row.
    pub fn line(&self) -> usize {
        let text = &self.sheet.text;
        let start = self.fields.position().map_or(0, |position| position.byte() as usize);
        let row_start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        text[..row_start].replace("\r\n", "\n").matches(['\r', '\n']).count() + 1
    }
}
