//! What a name says about the value that it holds.

use squad_sdk::paths::words;

use crate::text::is_listed;

#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    /// A person may have chosen it, so it may be short.
    Password,
    Key,
    AwsSecret,
}

/// Every secret-like name has one of these in it.
pub const STEMS: &[&str] =
    &["pass", "pwd", "secret", "token", "key", "auth", "credential", "bearer", "jwt"];

/// These also count at the end of a longer word, as in `PGPASSWORD`.
const PASSWORDS: &[&str] = &["password", "passwd", "passphrase"];
const KEYS: &[&str] = &["secret", "token", "apikey", "secretkey", "accesskey", "privatekey"];

/// What makes a `key` a secret one.
const KINDS_OF_KEY: &str = "api app application secret private priv access auth signing sign \
    encryption encrypt crypt crypto cipher aes hmac jwt master admin account service server client \
    consumer subscription license licence shared session cookie webhook deploy write ssh stripe \
    openai anthropic gemini mailgun sendgrid datadog azure aws";

/// Anywhere in a name, these say that the value is harmless.
const HARMLESS: &str = "public publishable anon hash hashed digest sha md checksum fingerprint \
    thumbprint crypted encrypted sealed example sample dummy fake mock placeholder invalid expired \
    wrong bad";

/// What makes a `token` a marker of a place, a version or a form, which opens nothing.
const MARKER_TOKENS: &str = "page paging pagination next continuation cursor sync resume change \
    request action lock idempotency cancel cancellation csrf xsrf authenticity";

/// After the secret-like word, these say that the value only describes the secret.
const DESCRIBES: &str = "id ids uid uuid guid sid name names label title text message msg hint \
    help error description url uri endpoint host domain path file filename dir type kind format \
    pattern regex regexp re rule policy prefix suffix header field param parameter arg env var \
    variable ref reference arn version revision commit length len size count limit min max expiry \
    expires expiration ttl timeout time date at chars characters charset alphabet symbols salt \
    iv nonce algorithm alg method mode scope scopes provider user username email address contract \
    mint program class icon color selector input template signature sig tag code state index \
    cert certificate identifier alias oid map list table data bytes vector";

pub fn holds(name: &str) -> Option<Holds> {
    // In `auth.service.port`, and in the file name `token.js`, only the end is the subject.
    let path = name.trim_suffix(".value");
    let subject = words(path.rsplit('.').next()?).len();
    let words = words(path);
    if words.iter().any(|word| is_listed(HARMLESS, word)) {
        return None;
    }

    // A word or two may follow, as in `API_KEY_STAGING`.
    let first = words.len() - subject.min(3);
    let (at, holds) = (first..words.len()).rev().find_map(|at| Some((at, noun(&words, at)?)))?;
    if words[at + 1..].iter().any(|word| is_listed(DESCRIBES, word)) {
        return None;
    }
    let has = |wanted: &str| words.iter().any(|word| word == wanted);
    let is_aws = has("secret") && (has("aws") || has("access") && has("key"));
    Some(if is_aws { Holds::AwsSecret } else { holds })
}

fn noun(words: &[String], at: usize) -> Option<Holds> {
    let word = words[at].as_str();
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    // `auth_cookie_domain` and `pass_through` are not secrets, but `auth` and `DB_PASS` are.
    let ends_name_as = |list| at + 1 == words.len() && is_listed(list, word);
    if ends_with(PASSWORDS) || ends_name_as("pass pwd dbpass storepass keypass requirepass") {
        return Some(Holds::Password);
    }
    let follows = |list| at > 0 && is_listed(list, &words[at - 1]);
    if word == "token" && follows(MARKER_TOKENS) {
        return None;
    }
    let is_key = ends_with(KEYS)
        || ends_name_as("auth authorization credential credentials bearer jwt")
        || word == "key" && follows(KINDS_OF_KEY);
    is_key.then_some(Holds::Key)
}
