//! The words that artists use for takes in other languages.

use crate::words::words;

/// Spanish, Portuguese, French, Italian, German, Dutch, Polish, Turkish and Russian, as `deunicode` spells them.
/// Words that mean something else in English are left out.
const WORDS: [(&str, &str); 13] = [
    (
        "idle",
        "reposo quieto parado espera respirar repos attente riposo fermo stehen ruhe leerlauf stilstaan bezczynnosc bekleme pokoi ozhidanie stoit stoika prostoi",
    ),
    (
        "walk",
        "caminar caminata caminando camina andar andando caminhar caminhada marche marcher camminata camminare cammina gehen lopen chod chodzenie yurume khodba khodit shag idet pokhodka",
    ),
    ("trot", "trote trotar trotto trab traben draf klus rys"),
    (
        "run",
        "correr corriendo carrera corrida correndo course courir corsa correre rennen bieg bieganie kosma bezhit begat",
    ),
    ("gallop", "galope galopar galop galoppo galopp"),
    (
        "eat",
        "comer comiendo comendo pastar manger mange brouter mangiare mangia fressen essen grasen eten jedzenie yemek eda kushaet",
    ),
    ("sleep", "dormir durmiendo dormindo dormire schlafen slapen spanie uyku spit spat"),
    ("fly", "volar vuelo volando voar voo voler volare volo fliegen flug vliegen latanie ucma polet letit"),
    ("swim", "nadar nager nuotare schwimmen zwemmen plavanie"),
    ("jump", "saltar salto pular pulo saut sauter springen sprung skok pryzhok"),
    ("attack", "ataque atacar attaque attacco angriff atak ataka"),
    ("death", "muerte morir morte morrer mort mourir sterben smierc smert"),
    ("sit", "sentado sentarse sentar assis seduto sitzen sidit"),
];
/// Found anywhere in a name: Chinese, Japanese and Korean are written without spaces. The first that fits wins.
const SIGNS: [(&str, &str); 10] = [
    ("idle", "待机 待機 站立 空闲 アイドル 대기"),
    ("walk", "行走 走路 步行 歩行 歩き 歩く 걷기"),
    ("run", "奔跑 跑步 跑 走り 走る 走行 달리기 뛰기 Бег бег БЕГ"),
    ("walk", "走"),
    ("eat", "进食 吃 食べる 食事 먹기"),
    ("sleep", "睡觉 睡眠 睡 寝る 잠자기 Сон"),
    ("fly", "飞行 飛行 飞 飛ぶ 날기"),
    ("jump", "跳跃 跳 ジャンプ 점프"),
    ("attack", "攻击 攻撃 공격"),
    ("death", "死亡 死 죽음"),
];

/// The words of a name in Latin letters, and in English where they are known.
pub fn english_words(name: &str) -> Vec<String> {
    let mut name = name.to_owned();
    if !name.is_ascii() {
        for (english, signs) in SIGNS {
            signs.split(' ').for_each(|sign| name = name.replace(sign, &format!(" {english} ")));
        }
        // The Russian soft sign becomes an apostrophe, in the middle of a word.
        name = deunicode::deunicode_with_tofu(&name, " ").replace('\'', "");
    }
    words(&name).into_iter().map(translated).collect()
}

fn translated(word: String) -> String {
    let known = WORDS.iter().find(|(_, foreign)| foreign.split(' ').any(|foreign| foreign == word));
    known.map_or(word, |(english, _)| (*english).into())
}
