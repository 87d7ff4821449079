//! `code!` writes the tokens that `quote!` does.

use crate::prelude::*;

macro_rules! assert_as_quote {
    ($($tokens:tt)*) => {
        let text = |tokens: proc_macro2::TokenStream| tokens.to_string();
        assert_eq!(text(code!($($tokens)*)), text(quote::quote!($($tokens)*)));
    };
}

#[test]
fn plain_tokens_stay_as_they_are() {
    assert_as_quote!(#![allow(a)] #[b] 'c: loop { d::<&'e f>(1_usize, "g\") #h", [_; 0]); });
    assert_as_quote!(| a => b -> c ..= d && e || f != g >>= h - -i & &j $k);
}

#[test]
fn values_and_repetitions_are_filled_in() {
    let (one, three, two) = (code!(&x), [1, 2, 3], vec!["a", "b"]);
    let none = Vec::<u8>::new();
    assert_as_quote!(&#one (#one) #[#one] #(#none),* #one);
    assert_as_quote!(#(#three)&&* #(f(#one, ")", [#three], #two);)* #(#two)::*);
    let (endless, some) = (0_u8.., Some(code!(y)).into_iter());
    assert_eq!(
        code!(#(#endless #two),* #(#some)*).to_string(),
        r#"0u8 "a" , 1u8 "b" y"#
    );
}
