//! Variants made by changing or adding whole words.

use itertools::Itertools;
use unicode_script::{Script, UnicodeScript};

use super::Drafts;
use super::technique::Technique::*;
use crate::lookalike::lure::LURE_WORDS;
use crate::lookalike::ordinary::Ordinary;

const NUMBERS: &str = "0 zero,1 one first,2 two second,3 three third,4 four,5 five,6 six,7 seven,8 eight,9 nine,10 ten";
/// Words in a group sound the same.
const SOUND_ALIKE: &str = "air heir,aid aide,ad add,ate eight 8,bare bear,base bass,be bee b,beat beet,berry bury,bit bitt,blue blew,board bored,\
    brake break,buy by bye,byte bite,cash cache,cell sell,cent sent scent,check cheque,cite site sight,coin coyne,core corps,dear deer,\
    dew due do,eye i,fair fare,flour flower,for four fore 4,great grate,hair hare,heal heel,hear here,hi high,hire higher,hole whole,\
    hour our,in inn,key quay,knight night nite,know no,lead led,light lite,link lynk,loan lone,made maid,mail male,main mane,meat meet,\
    new knew nu,one won 1,pair pear,pay pei,peace piece,peak peek,plain plane,post poste,rain reign,read reed,real reel,right write rite,\
    road rode,role roll,root route,sail sale,sea see c,sole soul,son sun,steal steel,suite sweet,sync sink,tail tale,tax tacks,tea tee,\
    tech tek,time thyme,to too two 2,wait weight,ware wear where,way weigh,weak week,weather whether,wood would,you u";

/// "Official site", "official", "customer service", "shop", "log in" and the like, in the label's own script.
fn native_lures(label: &str) -> &'static [&'static str] {
    let has = |script| label.chars().any(|c| c.script() == script);
    if has(Script::Hangul) {
        &["공식", "고객센터", "로그인", "몰"]
    } else if has(Script::Hiragana) || has(Script::Katakana) {
        &["公式", "サポート", "ログイン", "ショップ"]
    } else if has(Script::Han) {
        &[
            "官网", "官方", "客服", "商城", "登录", "下载", "官網", "公式",
        ]
    } else {
        &[]
    }
}

pub fn add(label: &str, own_lures: &[String], drafts: &mut Drafts) {
    let words = Ordinary::shipped().words_of(label);
    let rewritten = |at: usize, with: &str| {
        words
            .iter()
            .enumerate()
            .map(|(index, &word)| if index == at { with } else { word })
            .collect::<String>()
    };
    for (at, &word) in words.iter().enumerate() {
        for (groups, bits, technique) in [(NUMBERS, 7.5, Numeral), (SOUND_ALIKE, 8.0, Homophone)] {
            let alike = groups
                .split(',')
                .filter(|group| group.split(' ').contains(&word))
                .flat_map(|group| group.split(' '));
            for other in alike {
                drafts.add(bits, technique, rewritten(at, other));
            }
        }
        if word.ends_with(|c: char| c.is_ascii_alphabetic()) {
            drafts.add(
                if at + 1 == words.len() { 6.0 } else { 8.0 },
                Plural,
                rewritten(at, &other_number(word)),
            );
        }
    }
    let spoken = words
        .iter()
        .copied()
        .filter(|&word| word != "-")
        .collect_vec();
    if (2..=4).contains(&spoken.len()) {
        drafts.add(5.5, Hyphen, spoken.join("-"));
        for order in spoken.iter().permutations(spoken.len()) {
            for joint in ["", "-"] {
                drafts.add(
                    9.0 + spoken.len() as f32,
                    WordOrder,
                    order.iter().join(joint),
                )
            }
        }
    }
    drafts.add(6.0, MissingDot, format!("www{label}"));
    for word in native_lures(label) {
        drafts.add(6.0, LureWord, format!("{label}{word}"));
    }
    let built_in = LURE_WORDS
        .iter()
        .enumerate()
        .map(|(rank, &word)| (7.0 + 0.8 * (1.0 + rank as f32).log2(), word));
    for (bits, word) in own_lures
        .iter()
        .map(|word| (6.0, word.as_str()))
        .chain(built_in)
    {
        drafts.add(bits, LureWord, format!("{label}-{word}"));
        drafts.add(bits + 0.5, LureWord, format!("{label}{word}"));
        drafts.add(bits + 0.7, LureWord, format!("{word}-{label}"));
        drafts.add(bits + 1.2, LureWord, format!("{word}{label}"));
    }
}

/// The plural of a singular, and the singular of a plural.
fn other_number(word: &str) -> String {
    match (
        word.strip_suffix("ies"),
        word.strip_suffix('y'),
        word.strip_suffix('s'),
    ) {
        (Some(stem), _, _) => format!("{stem}y"),
        (_, Some(stem), _) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        (_, _, Some(stem)) if !stem.ends_with('s') => stem.to_owned(),
        _ if ["s", "x", "z", "ch", "sh"]
            .iter()
            .any(|ending| word.ends_with(ending)) =>
        {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}
