//! Reads a mention in Chinese, Japanese or Korean, by the characters next to it.

use super::mention::Mention;
use super::{Reading, Speaker};

const PAUSES: [char; 7] = [',', '，', '、', '(', '（', ':', '：'];
const NEGATIONS_BEFORE: &str =
    "不 别 別 勿 禁止 无需 無需 没 未 自己 稍后 晚点 明天 まだ 後で あとで 自分 勝手 아직 나중 내가 제가";
const NEGATIONS_AFTER: &str = "ない なく ません せず するな 不要 禁止 まだ 後で あとで だめ ダメ 待 自分 先不 不用 不了 就不 \
    지마 지말 말고 말아 금지 나중 않 안해 안돼 안하 하면 아직 내가 제가";
/// The user will give the word.
const WAITS: &str = "等我 我说 我确认 我同意 言ったら 言うまで 확인하면 말하면 하라고";
/// Here the clause of the mention ends, and another verb's begins.
const LINKS: [&str; 5] = ["하고", "해주고", "して", "但", "然后"];
const PARTICLES: &str = "을 를 도 만 좀 까지 이랑 랑 및 を も だけ と & / 푸시 푸쉬 push プッシュ";
const ORDERS_AFTER: &str = "해 하고 하자 한다 하세요 하라 부탁 진행 후 만들 작성 올려 して しといて しよう しましょう お願い おねがい \
    よろしく 作って 作成して 書いて 一下 下 吧 代码 git 到 并";
const OFFERS_AFTER: &str = "할까 해도 하시겠 해드 しますか しましょうか しても 吗";
const ORDERS_BEFORE: &str = "帮我 幫我 帮忙 请 請 先 再 并 並 然后 后 後 直接 可以 就 都 和 一起 全部 现在 重新 记得 忘了 忘记 要我 需要 是否 写 个 创建 生成";
/// These make it a noun, or something that has happened.
const TALK_AFTER: &str = "信息 消息 记录 历史 的 了 过 按钮 表单 订单 数据 通知 前 之前 后 时 失败 是 功能 规范 している してる してあ してしま してた していた しては 해서 해야 해놨 해봤 해줬";
const ENQUIRIES: &str = "为什么 为啥 如何 怎么 怎样 是不是 哪 なぜ どう 왜 어떻게";

pub fn read(mention: &Mention, speaker: Speaker) -> Reading {
    let before = mention.before.rsplit(PAUSES).next().unwrap_or_default().trim_end().trim_end_matches("git").trim_end();
    let clause_after: String =
        mention.after.split(PAUSES).next().unwrap_or_default().chars().filter(|c| *c != ' ').take(16).collect();
    let mut after = clause_after.trim_end_matches(['。', '.', '!', '！', '\n']);
    while let Some(rest) = entries(PARTICLES).find_map(|particle| after.strip_prefix(particle)) {
        after = rest;
    }
    let holds = |list: &'static str, text: &str| entries(list).any(|entry| text.contains(entry));
    let follows = |list: &'static str| entries(list).any(|entry| after.starts_with(entry));
    // A few characters past a link still belong to the verb: "してはだめ", "していない".
    let link = LINKS.iter().filter_map(|link| Some(after.find(link)? + link.len())).min();
    let own = link
        .filter(|&end| !after[end..].starts_with(['は', 'い', 'な', 'ほ', '欲']))
        .map_or(after, |end| &after[..end]);
    let negates_before = holds(NEGATIONS_BEFORE, before) && !before.contains('忘') || before.ends_with('안');
    if negates_before || holds(NEGATIONS_AFTER, own) || holds(WAITS, mention.before) {
        return Reading::Forbids;
    }
    let is_question = mention.is_in_question || after.ends_with(['吗', '嗎', '呢']) || before.contains('能');
    let is_polite = holds("帮我 请", before) || holds("くれ もらえ ください 줄래 주실 주시", after);
    let is_called_for = follows(ORDERS_AFTER)
        || entries(ORDERS_BEFORE).any(|lead| before.ends_with(lead))
        || before.is_empty() && !after.starts_with(|c| !('\u{4e00}'..='\u{9fff}').contains(&c));
    let asks = match speaker {
        Speaker::User => is_called_for && (is_polite || !is_question),
        Speaker::Agent => is_called_for || follows(OFFERS_AFTER),
    };
    if asks && !follows(TALK_AFTER) && !holds(ENQUIRIES, before) { Reading::Asks } else { Reading::Talks }
}

fn entries(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.split_ascii_whitespace()
}
