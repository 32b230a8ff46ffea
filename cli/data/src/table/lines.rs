//! Decoded, numbered lines of bounded length.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

const GZIP_MAGIC: u8 = 0x1f;

/// Wraps `source` in a reader of valid UTF-8. It inflates gzip, and decodes UTF-16 after a byte order mark.
pub fn decode_text<'a>(source: impl Read + 'a) -> Result<impl Read + 'a> {
    let mut source = BufReader::new(source);
    let bytes: Box<dyn Read> = match source.fill_buf()?.first() {
        Some(&GZIP_MAGIC) => Box::new(MultiGzDecoder::new(source)),
        _ => Box::new(source),
    };
    Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes))
}

/// Reads lines that end in LF, CRLF or CR.
pub struct LineReader<'a> {
    source: BufReader<Box<dyn Read + 'a>>,
    max_line_bytes: usize,
    follows_carriage_return: bool,
    line: Vec<u8>,
    /// The number of the latest line, from 1.
    pub line_number: u64,
}

impl<'a> LineReader<'a> {
    /// A reader that fails on a line of more than `max_line_bytes`.
    pub fn new(source: impl Read + 'a, max_line_bytes: usize) -> Result<Self> {
        let source = BufReader::new(Box::new(decode_text(source)?) as Box<dyn Read>);
        Ok(Self { source, max_line_bytes, follows_carriage_return: false, line: Vec::new(), line_number: 0 })
    }

    /// The next line without its terminator, or `None` at the end of the input.
    pub fn read_line(&mut self) -> Result<Option<&str>> {
        self.line.clear();
        self.line_number += 1;
        loop {
            let buffer = self.source.fill_buf().context("the file is truncated or corrupt")?;
            if buffer.is_empty() && self.line.is_empty() {
                return Ok(None);
            }
            if std::mem::take(&mut self.follows_carriage_return) && buffer.starts_with(b"\n") {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            ensure!(
                self.line.len() + length <= self.max_line_bytes,
                "longer than {} bytes",
                self.max_line_bytes
            );
            self.line.extend_from_slice(&buffer[..length]);
            self.follows_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            let is_complete = end.is_some() || buffer.is_empty();
            self.source.consume(length + usize::from(end.is_some()));
            if is_complete {
                return Ok(Some(str::from_utf8(&self.line)?));
            }
        }
    }
}
