use std::cell::RefCell;

thread_local! {
    static SPARE: RefCell<Vec<Vec<f64>>> = const { RefCell::new(Vec::new()) };
}

/// Lends `work` a slice of `len` zeros. Calls may nest, and allocate only the first time.
///
/// It is for kernels that take `&self`, and so cannot own their scratch memory.
pub fn with_scratch<T>(len: usize, work: impl FnOnce(&mut [f64]) -> T) -> T {
    let mut scratch = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
    scratch.clear();
    scratch.resize(len, 0.0);
    let result = work(&mut scratch);
    SPARE.with_borrow_mut(|spare| spare.push(scratch));
    result
}
