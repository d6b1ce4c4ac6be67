//! Whether the value of a secret-like name is a secret.

use crate::names::Holds;
use crate::placeholders::{is_made_up, is_stock_password, is_template};
use crate::randomness::is_random;
use crate::text::{contains, decode_text};

pub const SHORTEST_PASSWORD: usize = 10;
const SHORTEST_KEY: usize = 16;

/// How hashes, ciphertexts, public keys and references to a secret start.
const HARMLESS_STARTS: &str = "$1$ $2a$ $2b$ $2x$ $2y$ $5$ $6$ $7$ $y$ $P$ $H$ $apr1$ $argon2 \
    $scrypt $pbkdf2 $sha $bcrypt $ANSIBLE_VAULT pbkdf2_ pbkdf2: scrypt: scrypt$ argon2$ bcrypt$ \
    bcrypt_ md5$ md5: sha1$ sha1: sha1- sha256$ sha256: sha256- sha384- sha512: sha512- SHA256: \
    SCRAM-SHA- {SHA {SSHA {MD5} {bcrypt} {cipher} JDJhJ JDJiJ JDJ5J ENC[ ENC( vault: encrypted: \
    AQICAH U2FsdGVkX1 pk_live_ pk_test_ pk.eyJ pk- phc_ sb_publishable_ age1 ssh- AAAAB3Nza \
    AAAAC3Nza arn: urn: data: env: file: ./ ../ ~/";

pub fn is_secret(value: &[u8], holds: Holds) -> bool {
    let shortest = if holds == Holds::Password { SHORTEST_PASSWORD } else { SHORTEST_KEY };
    if value.len() < shortest || is_harmless(value) || is_template(value) || is_made_up(value) {
        return false;
    }
    // Kubernetes and HTTP Basic wrap plain text in base64, which makes any word look random.
    let Some(decoded) = decode_text(value).filter(|_| value.len() >= 16) else {
        return is_random(value);
    };
    let decoded = decoded.trim_end();
    let (user, password) = decoded.split_once(':').unwrap_or(("", decoded));
    let is_stand_in = decoded.contains([' ', '"'])
        || user == password
        || is_stock_password(password)
        || is_made_up(password.as_bytes());
    !is_stand_in && (!user.is_empty() && password.len() >= 8 || is_random(password.as_bytes()))
}

fn is_harmless(value: &[u8]) -> bool {
    let is_wallet_address = value.len() == 42 && value.starts_with(b"0x");
    let is_sealed_secret = value.len() > 300 && value.starts_with(b"Ag");
    let is_date = matches!(value, [b'1' | b'2', _, _, _, b'-', _, _, b'-', ..]);
    is_wallet_address
        || is_date
        || is_sealed_secret
        || HARMLESS_STARTS.split_ascii_whitespace().any(|start| value.starts_with(start.as_bytes()))
        // A URL, or a regular expression.
        || ["://", "[a-z", "[A-Z", "[0-9", "(?:"].iter().any(|part| contains(value, part))
}
