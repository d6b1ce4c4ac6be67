//! Values that stand in for a secret.

use crate::randomness::{distinct_characters, percent_predictable, percent_words};
use crate::text::{contains, run_end};

/// Six characters or more, so that chance does not put one in a real token.
const MARKERS: &str = "xxxxxx example sample placeholder redacted changeme change_me change-me \
    replace notreal faketoken fakekey dummytoken dummykey testtoken testkey yourtoken yourkey \
    yourapi deadbeefdeadbeef";

/// Words that are enough to dismiss a value whose shape no provider vouches for.
const HINTS: &str = "your dummy fake mock xxxx **** .... 12345678 abcdefgh qwerty foobar deadbeef";

/// Pieces of the keys that providers print in their manuals. AWS's all say `EXAMPLE`.
const DOCUMENTED: &[&str] = &[
    // Stripe.
    "4eC39HqLyjWD",
    "BQokikJOvBiI",
    "26PHem9AhJZv",
    "tR3PYbcVNZZ7",
    // GitHub.
    "16C7e42F292c6912",
    "1B4a2e77838347a7",
    // Azure's storage and Cosmos DB emulators.
    "Eby8vdM02xNOcqFl",
    "C2y6yDjf5/R+ob0N",
    // Telegram.
    "HdqTcvCH1vGWJxfS",
    // The subject of the jwt.io sample.
    "eyJzdWIiOiIxMjM0NTY3ODkw",
    // The OAuth 2.0 and HTTP Basic RFCs.
    "2YotnFZFEjr1",
    "tGzv3JOkF0XG",
    "mF_9.B5f",
    "7Fjfp0ZBr1Kt",
    "czZCaGRSa3F0Mz",
    "QWxhZGRpbjpv",
];

/// Whether the random part of a token is made up. It errs towards "real": each test has a chance
/// of about one in a million, or less, of holding for a random token.
pub fn is_placeholder(random: &[u8]) -> bool {
    // Upper-case letters alone spell something too often.
    let can_be_words = random.iter().any(|byte| matches!(byte, b'g'..=b'z' | b'_' | b'-'));
    distinct_characters(random) <= 5
        || percent_predictable(random) >= 62
        || can_be_words && percent_words(random) >= 85
        || says_any(random, MARKERS)
        || DOCUMENTED.iter().any(|piece| contains(random, piece))
}

/// Like [`is_placeholder`], for a value that nothing but its surroundings makes a secret.
pub fn is_made_up(value: &[u8]) -> bool {
    says_any(value, HINTS)
        || says_any(value, MARKERS)
        || contains(value, "...")
        || DOCUMENTED.iter().any(|piece| contains(value, piece))
}

/// Whether `value` has one of the words in lower case, in upper case or capitalised.
fn says_any(value: &[u8], words: &str) -> bool {
    words.split_ascii_whitespace().map(str::as_bytes).any(|word| {
        value.windows(word.len()).any(|window| {
            let rest = &window[1..];
            window[0].to_ascii_lowercase() == word[0]
                && window.eq_ignore_ascii_case(word)
                && (rest == &word[1..] || !rest.iter().any(u8::is_ascii_lowercase))
        })
    })
}

/// Whether something fills `value` in later: `$NAME`, `${name}`, `{{x}}`, `<password>`, `%s`.
pub fn is_template(value: &[u8]) -> bool {
    let in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.:".contains(&byte);
    // A generated password has brackets too, but rarely a pair around a name.
    let opens_field = |at: usize| {
        let closer = match value[at] {
            b'{' => b'}',
            b'<' => b'>',
            b'[' => b']',
            b'(' => b')',
            sigil @ (b'%' | b'@' | b'$') if at == 0 => sigil,
            _ => return false,
        };
        let end = run_end(value, at + 1, in_name);
        let name = &value[at + 1..end];
        value.get(end) == Some(&closer)
            && (percent_words(name) >= 60 || at <= 1 && end + 2 >= value.len())
    };
    let is_variable = |name: &[u8]| {
        name.iter().all(|&byte| in_name(byte))
            && (name.len() < 8
                || percent_words(name) >= 50
                || !name.iter().any(u8::is_ascii_lowercase))
    };
    match value {
        [b'$' | b'#' | b'%', b'{' | b'(', ..] | [b'{', b'{' | b'%', ..] | [b'<', b'%', ..] => true,
        [b'{', .., b'}'] | [b'<', .., b'>'] | [b'[', .., b']'] | [b'_', b'_', .., b'_', b'_'] => {
            true
        }
        [b'$' | b'%' | b':', name @ ..] if is_variable(name) => true,
        _ => contains(value, "${") && value.contains(&b'}') || (0..value.len()).any(opens_field),
    }
}

/// Whether a password is one that manuals and development setups use, such as `my_db_pass123`.
pub fn is_stock_password(password: &str) -> bool {
    const WORDS: &str = "password passwort passw0rd passphrase passwd pass pswd pwd pw p@ssw0rd \
        p@ssword p4ssw0rd pa55word secret s3cr3t s3cret token apikey api key access auth oauth basic \
        username user name login account admin root guest default developer development dev local \
        testing test demo temp super secure strong some the this here goes new old wrong bad \
        invalid valid not real change me my db database app foo bar baz qux abc xyz hunter \
        letmein tiger hello world proxy postgresql postgres pg mysql mariadb mongodb mongo redis \
        rabbitmq rabbit minio elastic oracle docker hidden masked none null empty value string \
        word x";
    let password = password.to_ascii_lowercase();
    let mut rest = password.as_str();
    loop {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        let words = WORDS.split_ascii_whitespace().filter(|word| rest.starts_with(word));
        match words.map(str::len).max() {
            Some(length) => rest = &rest[length..],
            None => return rest.is_empty(),
        }
    }
}
