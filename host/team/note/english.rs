//! What the wording of one clause says: its mood, and the time that it speaks of.

use std::sync::LazyLock;

use regex::Regex;

use crate::wording::single_spaced;

/// Code and quotations, whose words are not the writer's own.
pub const CODE: &str = r#"(?s:```.*?```)|``[^\n]*?``|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”"#;

/// Verbs that name one job, and so do not carry a rule on.
const JOB_VERBS: &str = "bump debug fix implement investigate migrate refactor repair revert \
    rewrite upgrade";
const VERBS: &str = "add address adjust adopt allow analyse analyze apply archive ask assert audit \
    automate back backfill backport batch benchmark block bring build bundle cache call cap catch \
    change check clean clear close combine comment commit compare compress configure convert copy \
    correct cover create cut decouple dedupe define delete deploy deprecate design disable display \
    do document downgrade draft drop emit enable encrypt enforce ensure escape expand export expose \
    extend extract figure fill filter find finish flag focus follow format generate get give guard \
    handle harden hash hide hook import improve include increase index inline install integrate \
    introduce keep kill label limit lint load localise localize lock log look lower make mark mask \
    measure merge mock monitor move name normalise normalize offer open optimise optimize paginate \
    parse pass patch pin polish port prepare prevent print profile protect prune publish pull push \
    put raise rebase rebuild redesign redo reduce regenerate reject release remove rename render \
    reorder replace report reproduce require rerun research reset resolve restart restore restrict \
    retire retry return review revisit revoke rework rip roll rotate run sanitise sanitize save \
    scan secure send separate set shard ship show silence simplify skip sort speed split squash \
    start stop store strip support swap switch sync tag take test throw tidy tighten track \
    translate treat trim try turn tweak undo unify update use validate verify wire work wrap write";
const FINITE: &str = "are aren't breaks broke can can't crashed crashes did didn't does doesn't \
    failed fails had hangs has hasn't is isn't looked looks must need needs passed passes seemed \
    seems should takes took was wasn't went were will won't worked works";
/// After one of these, a finite verb belongs to another clause.
const SUBORDINATORS: &str = "after as because before how if it once since so sure that they to \
    unless until what when whenever where whether which while who why you";
const DETERMINERS: &str = "a all an any every our some the these this those § it them";
const NO_VERBS: &str = "about all behind both damn enjoy from half hate into like love not over \
    re regarding sorry under without wow yesterday";
/// After "we never" or "we always", these tell what happened.
const PAST_OR_LAMENT: &str = "end find forget found get got had have heard hit knew made manage \
    met miss ran saw see seem sent struggle thought took was went were wrote";

const FILLER: &str = "actually|ah|also|and|anyway|btw|but|finally|first|fyi|hello|hey|hi|hmm+|just|\
    next,|note:|now|oh|ok|okay|one more thing|plus|ps|really|second|so|then|well|yeah|yes";
const POLITE: &str = "please|pls|plz|kindly|(?:can|could|would|will) (?:you|u|someone|somebody)(?: mind)?|\
    (?:can|could) we|any chance (?:you|we) (?:can|could)|why (?:don'?t (?:you|we)|not)|\
    i(?: need| want|'d like| would like) you to|go ahead and|be sure to|\
    (?:remember|remind (?:me|us)|(?:don'?t|do not) forget) to";
const NOW: &str =
    "(?:for|right) now|now|today|tonight|asap|immediately|right away|urgent(?:ly)?|high priority";
const LATER: &str = "later(?: on)?|eventually|some ?day|one day|some ?time|at some (?:point|stage)|\
    down the (?:road|line)|(?:in the )?long(?:er)?[- ](?:term|run)|tomorrow|in the future|\
    next (?:week|month|quarter|year|sprint|release|version|milestone|iteration)|\
    (?:in|for) (?:v\\d+|q[1-4]|a (?:future|later) \\w+|a follow[- ]?up)|\
    (?:after|post)[- ](?:the |we )?(?:release|launch|freeze|ship|mvp)|\
    (?:when|if) (?:you|we) (?:get|have|find) (?:a chance|a moment|(?:the |some )?time)";
/// These make a backlog item even of a bare noun.
const DEFERRED: &str = "(?:add |put )?(?:(?:to|on|in|for) (?:the )?)?backlog|to-?dos?|for later|\
    low prio(?:rity)?|not urgent|no rush|nice[- ]to[- ]haves?|can wait|future work";
const STANDING: &str = "from (?:now|here) on|(?:going|moving) forward|as a (?:general )?rule|\
    by convention|in future|henceforth|at all times";
const LABEL: &str = "(?:new |team |house )?(?:rule|convention|policy|directive|guideline)s?";

macro_rules! patterns {
    ($($name:ident = $text:literal;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| pattern(&format!($text)));)*
    };
}

patterns! {
    QUOTED = "{CODE}";
    OPENER = r"^(?:(?:{POLITE})|{DEFERRED}|{LATER}|{STANDING}|{NOW}|{LABEL}:|{FILLER})(?:[\s,:!.]+|$)";
    LEAD = r"(?i)^(?:(?:{FILLER})[\s,]+|(?:{DEFERRED}|later|{LABEL})\s*:\s+)+";
    ASKS = r"\b(?:{POLITE})\b";
    SAYS_NOW = r"\b(?:{NOW})\b";
    SAYS_LATER = r"(?:^|[\s(])(?:{LATER})(?:$|[\s,:)!?.])";
    NOT_A_TIME = r"\b(?:or|and|\w+s) later\b.|\bor later\b|\b(?:the|a) (?:later|todos?|backlog) (?:\w+)|\bnot urgent";
    SAYS_DEFERRED = r"^(?:{DEFERRED}|later:)(?:$|[\s:,])|\b(?:(?:to|on|in|for) the backlog|for later|can wait|low prio(?:rity)?|not urgent|no rush)\b";
    SAYS_STANDING = r"\b(?:{STANDING})\b|^{LABEL}(?::|$)";
    SAYS_HABIT = r"^(?:whenever|every time|each time|any ?time|(?:before|after|when) \w+ing|when you|(?:in|for|on) (?:all|every|any|new))\b|\b(?:whenever you|everywhere|(?:in|for) (?:all )?new)\b";
    SCENE = r"^(?:if|when|whenever|once|before|after|unless|while|since|because|as|in|for|on|at|with|(?:every|each|any) ?time)\b";
    PERSONAL = r"\b(?:lunch|dinner|breakfast|coffee|beers?|pizza|gym|dentist|doctor|holiday|vacation|nap|groceries|milk|haircut|birthday|buy (?:a gift|a present|flowers)|laundry|(?:go|going|head|heading) (?:home|out|to bed)|go \w+ing|(?:a|the) (?:walk|dog|kids)|a break|my (?:mum|mom|dad|wife|husband|car|bike|kids?|son|daughter))\b";
    PASTIME = r"^(?:we|you)\b.{{0,20}}\b(?:should|could|need to|have to)(?: all| \w+ly)? (?:visit|travel|celebrate|hang out|eat|go out)\b";
    PRODUCT = r"§|\w[./_]\w|\b(?:api|app|bug|button|endpoint|feature|field|filter|form|module|page|screen|service|table|tests?)\b";
    MUSING = r"^(?:i(?:'m| am| was)? (?:wonder|wondering|thinking|curious|not sure)|wonder|what if|imagine|wouldn't it|not sure)\b";
    IDIOM = r"^(?:never ?mind|(?:don'?t|do not) (?:worry|know|think|care|get|understand|see|remember|mind|panic|bother)|no (?:idea|worries|problem|rush|thanks|need)|(?:always|never) (?:a|an|the|been|seen|heard|good|happy|nice|again$)|(?:keep|take) (?:up|care|it easy)|(?:let|give|send|show|ask) (?:me|us)|look$|note that|let'?s (?:see|hope)|check out th|i (?:must|have to|should) (?:say|admit)|(?:explain|tell|describe|clarify|remind|believe|imagine)\b)";
    QUESTION = r"^(?:why|what|who|where|which|how|is|are|was|were|does|did|should|shall|can|could|would|will|has|have|isn't|do (?:you|we|i|they))\b";
    BAN = r"^(?:always|never|don'?t|do not) (?:ever )?(\S+)";
    BARE_RULE = r"^(?:always|never|don'?t|do not|avoid):?$";
    ONE_CASE = r"^(?:use|don'?t|do not) .*\b(?:here|yet|for now|this (?:one|pr|branch|time)|this$|it$)\b|^use .* in \S+\.\w+$";
    RELATIVE_CLAUSE = r" (?:where|which|that \w+s) .*";
    TENTATIVE = r"^(?:maybe|perhaps) ";
    RULE = r"^(?:avoid|prefer|favou?r|(?:stop|quit) \w+ing |(?:i|we) don'?t want to see|no more|only use|use only|stick (?:to|with)|(?:make sure|ensure)(?: that)? (?:every|all|each|no|any|.*\b(?:always|never))|keep (?:\w+s|all|every) |use (?:[^t]|t[^h])|use .*\b(?:instead of|rather than)|(?:let'?s|try to) (?:always|never|not|avoid|stop \w+ing))";
    OBLIGATION = r"\b(?:(?:should|shall|ought to|needs? to|ha(?:ve|s) to) (?:always|never|not|only|avoid|prefer|stop \w+ing)|shouldn't|mustn't|must|(?:is|are) (?:not allowed|forbidden|banned|mandatory))\b|^(?:all|every|each|any|no|new|reviewers|nobody|everyone)\b.*\b(?:should|needs?|ha(?:ve|s) to)\b";
    HINDSIGHT = r"\b(?:should|must|shouldn't|could)(?: never| not| always)?(?: have|'ve) (?:been|\w+ed|\w+en|had|done|made|got|left|run)\b|\bmust be (?:a|an|the|why|some\w*|wrong|broken|down)\b";
    CUSTOM = r"^we (?:always|never|don'?t|do not|only) (\S+)|^we (use|prefer) ";
    PASSIVE = r"\b(?:is|are) (?:always|never) (?:stored|written|kept|named|hashed|encrypted|escaped|validated|reviewed|committed|squashed|expressed|prefixed|pinned)\b";
    PROPOSAL = r"^(?:(?:i think |i guess )?(?:we|you|someone|somebody)(?:'ll| will|'d| really| also| still| probably| definitely| eventually)* (?:should|need|needs|have to|ought to|gotta)|(?:let'?s|need to|needs to|time to|some(?:one|body) (?:check|fix|look|take)|i need (?:a|an|the))\b)|\b(?:needs?|should(?: \w+ly)? (?:be (?:\w+[- ])?\w+ed|use|have|get|return|show|support)|(?:has|have) to be)\b";
    WISH = r"^(?:(?:we|i)(?:'d| would| might| may|'ll| will)? (?:want|like|love|plan|intend|hope) |we(?:'ll| will| could| can| might| may)\b|(?:how|what) about|consider|think about|park|revisit)";
    NICE = r"\b(?:would|'d) be (?:nice|good|great|useful|handy|helpful) (?:to|if)\b";
    OWN_PLAN = r"^i(?:'ll| will| should| need to| want to| plan to|'m going to| have to) (\S+)";
    REFERS_BACK = r"^(?:\S+ ){{1,3}}(?:it|that|this|them)(?: out| up| now| today| later| first| please)?$|\binstead$";
    GENERIC_HEADING = r"^(?:(?:{DEFERRED}|{LATER}|{STANDING}|{NOW}|{LABEL}|a|few|some|couple|of|two|three|things?|stuff|ideas?|items?|tasks?|notes?|please|do|these|this|the|following|for|to|our|and|also)(?:[\s,:]+|$))+$";
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    /// "Never log tokens."
    Rule,
    /// "Add a flag."
    Command,
    /// "Please add a flag", or "Can you add one?"
    Plea,
    /// "We should add a flag."
    Request,
    /// "We could add a flag", which asks for nothing unless it names a time.
    Wish,
    Statement,
    /// It only sets the scene for the next clause: "In the future", or "If it fails".
    Scene,
    /// A question, a musing, or a private matter.
    Aside,
}

/// What the words say of when something applies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Time {
    pub now: bool,
    pub later: bool,
    /// Put off in so many words, as by "todo:".
    pub deferred: bool,
    /// Declared a rule in so many words, as by "from now on".
    pub standing: bool,
    /// On each occasion, as with "whenever".
    pub habit: bool,
}

pub struct Reading {
    pub mood: Mood,
    pub time: Time,
    /// It starts with a verb that names one job.
    pub is_job: bool,
    /// It starts with a verb and its object, which cannot be mistaken for nouns.
    pub has_object: bool,
    /// It means nothing without what came before: "fix it".
    pub refers_back: bool,
    /// "Use cents instead."
    pub is_alternative: bool,
    /// It starts with "don't", which after a request only limits that request.
    pub is_caveat: bool,
}

impl Time {
    pub fn and(self, other: Self) -> Self {
        Self {
            now: self.now || other.now,
            later: self.later || other.later,
            deferred: self.deferred || other.deferred,
            standing: self.standing || other.standing,
            habit: self.habit || other.habit,
        }
    }

    pub fn is_stated(self) -> bool {
        self.now || self.later || self.deferred || self.standing
    }
}

pub fn read(clause: &str) -> Reading {
    let gist = gist(clause);
    let whole = gist.trim_end_matches(['.', '!', '?', ' ', ')']);
    let mut core = whole;
    while let Some(opener) = OPENER.find(core) {
        core = &core[opener.end()..];
    }
    let opening = &whole[..whole.len() - core.len()];
    let words: Vec<&str> = core.split(' ').collect();
    let mood = mood(core, &words, ASKS.is_match(opening), gist.ends_with('?'));
    // "In the future, run the linter" is a rule, and "in the future we could" is a plan.
    let is_admonition = whole.starts_with("in the future");
    let time = Time {
        now: SAYS_NOW.is_match(&NOT_A_TIME.replace_all(whole, "")),
        later: SAYS_LATER
            .is_match(&RELATIVE_CLAUSE.replace(&NOT_A_TIME.replace_all(whole, ""), "")),
        deferred: SAYS_DEFERRED.is_match(whole) || NICE.is_match(core),
        standing: SAYS_STANDING.is_match(whole) || BARE_RULE.is_match(core),
        habit: SAYS_HABIT.is_match(core) || is_admonition,
    };
    Reading {
        mood,
        time,
        is_job: is_among(JOB_VERBS, words[0]),
        has_object: words.get(1).is_some_and(|word| is_among(DETERMINERS, word)),
        refers_back: REFERS_BACK.is_match(core),
        is_caveat: is_among("don't dont", words[0]) || core.starts_with("do not "),
        is_alternative: core.ends_with(" instead") || core.starts_with("instead"),
    }
}

fn mood(core: &str, words: &[&str], is_polite: bool, is_question: bool) -> Mood {
    let is_private = PERSONAL.is_match(core) && !PRODUCT.is_match(core);
    let is_plain_question = is_question && !is_polite && !WISH.is_match(core);
    if core.is_empty() || BARE_RULE.is_match(core) {
        Mood::Scene
    } else if is_private || MUSING.is_match(core) || IDIOM.is_match(core) {
        Mood::Aside
    } else if let Some(maybe) = TENTATIVE.find(core) {
        let idea = &core[maybe.end()..];
        let is_proposed = is_command(&words[1..]) || PROPOSAL.is_match(idea) || WISH.is_match(idea);
        if is_proposed { Mood::Wish } else { Mood::Aside }
    } else if is_question && core.starts_with("how about") || NICE.is_match(core) {
        Mood::Wish
    } else if is_plain_question && !is_command(words)
        || !is_polite && QUESTION.is_match(core) && !core.starts_with("should ")
    {
        Mood::Aside
    } else if SCENE.is_match(core) && !OBLIGATION.is_match(core) {
        Mood::Scene
    } else if HINDSIGHT.is_match(core) {
        Mood::Statement
    } else if is_rule(core, words) {
        if ONE_CASE.is_match(core) { Mood::Command } else { Mood::Rule }
    } else if is_polite {
        Mood::Plea
    } else if is_command(words.trim_prefix(&["should"])) {
        Mood::Command
    } else if let Some(plan) = OWN_PLAN.captures(core) {
        let is_change = is_verb(&plan[1]) && !is_among("ask call get look take try", &plan[1]);
        if is_change { Mood::Wish } else { Mood::Aside }
    } else if PASTIME.is_match(core) && !PRODUCT.is_match(core) {
        Mood::Aside
    } else if PROPOSAL.is_match(core) {
        Mood::Request
    } else if WISH.is_match(core) {
        Mood::Wish
    } else {
        Mood::Statement
    }
}

fn is_rule(core: &str, words: &[&str]) -> bool {
    // "Always crashes" and "we never got it" describe; "always pass" and "we never commit" order.
    let is_order = |found: regex::Captures| {
        let verb = found.iter().skip(1).flatten().next().map_or("", |verb| verb.as_str());
        let is_inflected = verb.ends_with("ed") && !verb.ends_with("eed") && verb != "embed"
            || verb.ends_with('s') && !verb.ends_with("ss") && !verb.ends_with("us")
            || verb.ends_with("ing") && !is_verb(verb);
        let is_mishap = core.contains(" run out ") || core.contains(" run into ");
        !is_inflected && !is_mishap && !is_among(PAST_OR_LAMENT, verb)
    };
    let is_ban = words[0] == "no"
        && words.len() > 2
        && words.iter().any(|word| is_among("in on without", word));
    BAN.captures(core).is_some_and(is_order)
        || CUSTOM.captures(core).is_some_and(is_order)
        || (RULE.is_match(core) || is_ban) && !has_own_verb(words)
        || OBLIGATION.is_match(core)
        || PASSIVE.is_match(core)
}

fn is_command(words: &[&str]) -> bool {
    let [first, second, ..] = words else { return false };
    if is_verb(first) {
        return is_among(DETERMINERS, second) || *second != "of" && !has_own_verb(words);
    }
    // No list has every verb, and little else stands before "the": "Prefetch the profile."
    let is_inflected = ["ed", "ing", "ly", "s"].iter().any(|ending| first.ends_with(ending));
    let is_known =
        [NO_VERBS, FINITE, SUBORDINATORS, PAST_OR_LAMENT].iter().any(|list| is_among(list, first));
    is_among("our the", second) && !is_inflected && !is_known && !has_own_verb(words)
}

/// In "Build fails on main", the first word is a noun.
fn has_own_verb(words: &[&str]) -> bool {
    let mut main_clause = words[1..].iter().take_while(|word| !is_among(SUBORDINATORS, word));
    main_clause.any(|word| is_among(FINITE, word) || is_among("always never", word))
}

fn is_verb(word: &str) -> bool {
    let word = word.rsplit('-').next().unwrap_or(word).trim_end_matches(':');
    is_among(JOB_VERBS, word) || is_among(VERBS, word)
}

/// In lower case, with `§` for each piece of code, and without marks of emphasis.
fn gist(text: &str) -> String {
    let plain = QUOTED.replace_all(text, "§").to_lowercase().replace('’', "'").replace('*', "");
    single_spaced(plain.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '§'))
}

/// Whether a list's heading says only what kind of list it is.
pub fn is_generic(heading: &str) -> bool {
    GENERIC_HEADING.is_match(&gist(heading))
}

/// Without "Also," or "todo:" in front.
pub fn without_lead(text: &str) -> &str {
    LEAD.find(text).map_or(text, |lead| &text[lead.end()..])
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Word boundaries are ASCII ones, which keeps the search fast on any text.
pub fn pattern(text: &str) -> Regex {
    let text = text.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]");
    Regex::new(&text).expect("the pattern is valid")
}
