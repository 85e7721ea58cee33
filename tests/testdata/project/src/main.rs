use std::hint::black_box;

// A test strips this name, to see that the pipeline ran.
#[inline(never)]
fn local_name(values: &[u64], count: usize) -> u64 {
    (0..count).map(|i| values[i] * values[i]).sum()
}

fn main() {
    let values: Vec<u64> = (0..100).collect();
    println!("{}", local_name(&values, black_box(100)));
    let past_the_end = std::panic::catch_unwind(|| local_name(&values, black_box(101)));
    println!("{}", past_the_end.is_err());
}
