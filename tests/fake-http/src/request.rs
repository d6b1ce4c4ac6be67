//! Reads a request from the wire.

use std::io::{BufRead, Read};

pub struct Request {
    pub method: String,
    /// Without the query, or the scheme and host that a proxy is sent.
    pub path: String,
    /// Still percent-encoded, like the path.
    pub query: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

pub fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

impl Request {
    /// Nothing once the client has gone, or speaks something else, such as TLS.
    pub(crate) fn read(reader: &mut impl BufRead) -> Option<Self> {
        reader.fill_buf().ok()?.first().filter(|byte| byte.is_ascii_uppercase())?;
        let first = read_line(reader)?;
        let mut words = first.split(' ');
        let (method, target) = (words.next()?.to_owned(), words.next()?);
        let (target, query) = target.split_once('?').unwrap_or((target, ""));
        let path = match target.strip_prefix("http://") {
            Some(rest) => rest.find('/').map_or("/", |start| &rest[start..]),
            None => target,
        };
        let mut headers = Vec::new();
        while let Some((name, value)) = read_line(reader)?.split_once(':') {
            headers.push((name.to_ascii_lowercase(), value.trim().to_owned()));
        }
        let body = match header(&headers, "transfer-encoding") {
            Some(_) => read_chunks(reader)?,
            None => {
                read_bytes(reader, header(&headers, "content-length").unwrap_or("0").parse().ok()?)?
            }
        };
        Some(Self { method, path: path.to_owned(), query: query.to_owned(), headers, body })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }
}

fn read_line(reader: &mut impl BufRead) -> Option<String> {
    Some(reader.lines().next()?.ok()?.trim_end().to_owned())
}

fn read_bytes(reader: &mut impl Read, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    reader.read_exact(&mut bytes).ok().map(|()| bytes)
}

fn read_chunks(reader: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let length = usize::from_str_radix(&read_line(reader)?, 16).ok()?;
        body.extend(read_bytes(reader, length)?);
        read_line(reader)?;
        if length == 0 {
            return Some(body);
        }
    }
}
