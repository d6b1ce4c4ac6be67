//! An authenticated API request, and the answers that both forges give.

use fake_http::{Request, Response};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::Kind;
use crate::forge::{Forge, Note, User};

pub type Outcome<T = Response> = Result<T, Refusal>;

pub struct Refusal {
    pub response: Response,
    /// Set if no correct client would have sent the request.
    pub rule: Option<String>,
}

impl Refusal {
    pub fn new(status: u16, text: &str) -> Self {
        message(status, text).into()
    }

    pub fn broken_rule(status: u16, rule: &str) -> Self {
        Self { response: message(status, rule), rule: Some(rule.to_owned()) }
    }

    pub fn not_found() -> Self {
        Self::new(404, "Not Found")
    }

    pub fn unknown_route() -> Self {
        Self::broken_rule(404, "no such route")
    }
}

impl From<Response> for Refusal {
    fn from(response: Response) -> Self {
        Self { response, rule: None }
    }
}

pub fn message(status: u16, text: &str) -> Response {
    Response::json(status, &json!({ "message": text }))
}

pub fn ok(body: Value) -> Outcome {
    Ok(Response::json(200, &body))
}

pub fn created(body: Value) -> Outcome {
    Ok(Response::json(201, &body))
}

pub fn require(holds: bool, status: u16, rule: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Refusal::broken_rule(status, rule)) }
}

pub struct Call<'a> {
    pub request: &'a Request,
    pub user: User,
    pub body: Value,
}

impl<'a> Call<'a> {
    pub fn new(forge: &Forge, request: &'a Request, token: Option<&str>) -> Outcome<Self> {
        let token = token.ok_or_else(|| Refusal::broken_rule(401, "a token is required"))?;
        let user = forge.owner_of(token).ok_or_else(|| Refusal::new(401, "Bad credentials"))?;
        let body = match request.body.as_slice() {
            [] => json!({}),
            bytes => serde_json::from_slice(bytes).unwrap_or_default(),
        };
        require(body.is_object(), 400, "the body must be a JSON object")?;
        Ok(Self { request, user, body })
    }

    pub fn method(&self) -> &str {
        &self.request.method
    }

    /// The decoded parts of the path after the API's prefix.
    pub fn segments(&self, forge: &Forge) -> Outcome<Vec<String>> {
        let path = self.request.path.strip_prefix(&format!("{}/", forge.api_prefix()));
        Ok(path.ok_or_else(Refusal::unknown_route)?.split('/').map(decode).collect())
    }

    pub fn query(&self, name: &str) -> Option<String> {
        let mut pairs = self.request.query.split('&').filter_map(|pair| pair.split_once('='));
        pairs.find(|(key, _)| *key == name).map(|(_, value)| decode(&value.replace('+', " ")))
    }

    /// The page of `items` that was asked for, with links to its neighbours.
    pub fn page(&self, forge: &Forge, items: impl IntoIterator<Item = Value>) -> Outcome {
        let items: Vec<_> = items.into_iter().collect();
        let number = |name| self.query(name)?.parse::<usize>().ok().filter(|number| *number > 0);
        let usual_size = if forge.kind == Kind::GitLab { 20 } else { 30 };
        let size = number("per_page").unwrap_or(usual_size).min(forge.page_size);
        let (page, last) = (number("page").unwrap_or(1), items.len().div_ceil(size));
        let Request { path, query, .. } = self.request;
        let kept = query.split_inclusive('&').filter(|pair| !pair.starts_with("page="));
        let kept: String = kept.flat_map(|pair| [pair.trim_end_matches('&'), "&"]).collect();
        let links: Vec<_> = [("prev", page - 1), ("next", page + 1), ("last", last)]
            .into_iter()
            .filter(|(_, target)| (1..=last).contains(target) && *target != page)
            .map(|(rel, target)| {
                format!("<{}{path}?{kept}page={target}>; rel=\"{rel}\"", forge.url)
            })
            .collect();
        let response = ok(items.into_iter().skip((page - 1) * size).take(size).collect())?;
        Ok(if links.is_empty() {
            response
        } else {
            response.with_header("link", &links.join(", "))
        })
    }

    /// Changes the caller's own note, if it is among those that the route reaches.
    pub fn edit(
        &self,
        forge: &mut Forge,
        id: &str,
        body: &str,
        reaches: impl Fn(&Note) -> bool,
    ) -> Outcome<Note> {
        let note =
            forge.notes.iter_mut().find(|note| note.comment.id.to_string() == id && reaches(note));
        let note = note.ok_or_else(Refusal::not_found)?;
        require(note.comment.author == self.user.login, 403, "the comment is someone else's")?;
        note.comment.body = body.to_owned();
        Ok(note.clone())
    }
}

/// A text that is neither blank nor longer than `limit` characters.
pub fn text<'a>(holder: &'a Value, name: &str, limit: usize, status: u16) -> Outcome<&'a str> {
    let text = holder[name].as_str().unwrap_or_default();
    require(!text.trim().is_empty(), status, &format!("{name} cannot be blank"))?;
    let too_long = format!("{name} is too long (maximum is {limit} characters)");
    require(text.chars().count() <= limit, status, &too_long)?;
    Ok(text)
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
