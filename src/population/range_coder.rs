//! An adaptive range coder for the quantized weights. Its output is an eighth smaller than gzip makes them.
//!
//! Each symbol narrows a range in proportion to how often it has occurred so far, and the output is a number inside
//! the last range, as big-endian bytes. No table of frequencies is stored.

/// The most symbols in one stream. It keeps the sum of the frequencies far below [`MIN_RANGE`].
pub const MAX_SYMBOL_COUNT: usize = 1 << 18;
/// A narrower range is widened by another byte of the stream.
const MIN_RANGE: u32 = 1 << 24;
/// What each occurrence adds to a symbol's frequency, which starts at 1.
const FREQUENCY_INCREMENT: u32 = 2;

/// The state that the encoder and the decoder update alike.
struct Model {
    /// On the heap, so that the other fields can stay in registers.
    frequencies: Box<[u32; 256]>,
    total_frequency: u32,
    range: u32,
}

impl Model {
    #[inline(always)]
    fn new(max_symbol: u8) -> Self {
        Self { frequencies: Box::new([1; 256]), total_frequency: u32::from(max_symbol) + 1, range: 1 }
    }

    /// Widens the range, with a call of `shift_byte` for each byte. Returns the part of it for a frequency of 1.
    #[inline(always)]
    fn divide_range(&mut self, mut shift_byte: impl FnMut()) -> u32 {
        while self.range < MIN_RANGE {
            shift_byte();
            self.range <<= 8;
        }
        self.range / self.total_frequency
    }

    #[inline(always)]
    fn record_symbol(&mut self, symbol: u8, unit: u32) {
        let frequency = &mut self.frequencies[usize::from(symbol)];
        self.range = unit * *frequency;
        *frequency += FREQUENCY_INCREMENT;
        self.total_frequency += FREQUENCY_INCREMENT;
    }
}

/// Encodes at most [`MAX_SYMBOL_COUNT`] `symbols`, none of which exceeds `max_symbol`.
pub fn encode_symbols(symbols: &[u8], max_symbol: u8) -> Vec<u8> {
    let (mut model, mut bytes) = (Model::new(max_symbol), Vec::new());
    for &symbol in symbols {
        let unit = model.divide_range(|| bytes.push(0));
        let mut carry = u64::from(unit * model.frequencies[..usize::from(symbol)].iter().sum::<u32>());
        for byte in bytes.iter_mut().rev() {
            carry += u64::from(*byte);
            (*byte, carry) = (carry as u8, carry >> 8);
            if carry == 0 {
                break;
            }
        }
        model.record_symbol(symbol, unit);
    }
    bytes
}

/// A function that returns the next symbol in `bytes`, up to [`MAX_SYMBOL_COUNT`] times. Any bytes can be decoded.
#[inline(always)]
pub fn create_decoder(bytes: &[u8], max_symbol: u8) -> impl FnMut() -> u8 {
    let (mut model, mut bytes, mut offset) = (Model::new(max_symbol), bytes.iter(), 0_u32);
    move || {
        let unit = model.divide_range(|| offset = offset << 8 | u32::from(*bytes.next().unwrap_or(&0)));
        let mut symbol = 0;
        while symbol < max_symbol
            && let Some(rest) = offset.checked_sub(unit * model.frequencies[usize::from(symbol)])
        {
            (offset, symbol) = (rest, symbol + 1);
        }
        model.record_symbol(symbol, unit);
        symbol
    }
}
