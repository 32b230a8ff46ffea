//! Splits lines into fields.

use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// The fields of one record. The buffers are reused from record to record.
pub struct Record {
    /// The byte between fields.
    pub separator: u8,
    text: String,
    ranges: Vec<Range<usize>>,
    /// Built at the first quotation mark, since that takes as long as reading a short trace.
    quote_parser: Option<Reader>,
    unquoted_bytes: Vec<u8>,
    field_ends: Vec<usize>,
}

impl Record {
    /// An empty record.
    pub fn new(separator: u8) -> Self {
        let (text, ranges, unquoted_bytes, field_ends) = Default::default();
        Self { separator, text, ranges, quote_parser: None, unquoted_bytes, field_ends }
    }

    /// Starts a record with `line`. Returns false if the line ends inside a quoted field.
    pub fn split_line(&mut self, line: &str) -> bool {
        self.text.clear();
        self.ranges.clear();
        let mut start = 0;
        for (offset, byte) in line.bytes().enumerate() {
            if byte == self.separator {
                self.ranges.push(start..offset);
                start = offset + 1;
            } else if byte == b'"' {
                self.ranges.clear();
                self.quote_parser.iter_mut().for_each(Reader::reset);
                return self.append_quoted_line(line);
            }
        }
        self.ranges.push(start..line.len());
        self.text.push_str(line);
        true
    }

    /// Continues the record with `line`. Returns false if the line ends inside a quoted field.
    pub fn append_quoted_line(&mut self, line: &str) -> bool {
        let parser =
            self.quote_parser.get_or_insert_with(|| ReaderBuilder::new().delimiter(self.separator).build());
        if self.field_ends.len() <= line.len() {
            self.unquoted_bytes.resize(line.len() + 1, 0);
            self.field_ends.resize(line.len() + 1, 0);
        }
        let mut is_complete = false;
        // `csv_core` takes empty input for the end of the file.
        for input in [line, "\n"].into_iter().filter(|input| !input.is_empty()) {
            let (result, _, byte_count, end_count) =
                parser.read_record(input.as_bytes(), &mut self.unquoted_bytes, &mut self.field_ends);
            self.text.push_str(&String::from_utf8_lossy(&self.unquoted_bytes[..byte_count]));
            for &end in &self.field_ends[..end_count] {
                self.ranges.push(self.ranges.last().map_or(0, |previous| previous.end)..end);
            }
            is_complete = result == ReadRecordResult::Record;
        }
        is_complete
    }

    /// The length of the record's text, in bytes.
    pub fn count_bytes(&self) -> usize {
        self.text.len()
    }

    /// The field at `index`; empty if the record is shorter.
    pub fn get_field(&self, index: usize) -> &str {
        self.ranges.get(index).map_or("", |range| &self.text[range.clone()])
    }

    /// The fields from `first_index` on.
    pub fn list_fields(&self, first_index: usize) -> impl Iterator<Item = &str> {
        (first_index..self.ranges.len()).map(|index| self.get_field(index))
    }
}
