//! The English for the commonest words of node names in other languages.

use std::{collections::BTreeMap, sync::LazyLock};

/// Each English word, then its French, Spanish, Portuguese, Italian, German, Dutch, Polish, Russian, Chinese and
/// Japanese forms. A word that means something else in English, such as `pin` or `boom`, is left out.
const TRANSLATIONS: [(&str, &str); 19] = [
    ("cube", "cubo würfel wuerfel kubus sześcian куб 立方体"),
    ("plane", "plano ebene vlak płaszczyzna плоскость 平面"),
    ("cylinder", "cylindre cilindro zylinder cilinder walec цилиндр 柱体 圆柱 円柱"),
    ("sphere", "sphère icosphère esfera icoesfera sfera icosfera kugel ikokugel kula сфера икосфера 球体 棱角球 球"),
    ("circle", "cercle círculo circulo cerchio kreis cirkel okrąg окружность 圆环 円"),
    ("cone", "cône cono kegel stożek конус 锥体 円錐"),
    ("torus", "tore toroide тор 环体 トーラス"),
    ("object", "objet objeto oggetto objekt obiekt объект 物体 オブジェクト obj"),
    (
        "rock",
        "pierre rocher caillou roca piedra pedra rocha roccia sasso pietra stein steine fels felsen steen stenen \
        rots kamień skała камень скала 石头 岩石 岩 石",
    ),
    ("tree", "arbre sapin árbol arbol pino árvore arvore albero baum tanne drzewo дерево ель 树 木"),
    ("bush", "buisson arbusto cespuglio busch strauch struik krzak куст 灌木"),
    ("flower", "fleur flor flores fiore blume bloem kwiat цветок 花"),
    ("grass", "herbe pasto hierba césped grama erba gras trawa трава 草"),
    ("door", "porte puerta porta tür tuer deur drzwi дверь 门 ドア"),
    ("window", "fenêtre fenetre ventana janela finestra fenster raam okno окно 窗 窓"),
    ("mushroom", "champignon hongo cogumelo fungo pilz paddenstoel grzyb гриб 蘑菇 キノコ"),
    ("wall", "mur pared paredes muro parede parete mauer muur ściana стена 墙 壁"),
    ("floor", "plancher suelo piso chão chao pavimento boden vloer podłoga пол 地板"),
    ("ground", "terreno gelände grond teren земля 地面 地形"),
];

/// A word in lower case, in English if it is known.
pub(super) fn in_english(word: String) -> String {
    static ENGLISH: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
        TRANSLATIONS
            .iter()
            .flat_map(|&(english, forms)| forms.split_whitespace().map(move |it| (it, english)))
            .collect()
    });
    let known = ENGLISH.get(&word[..]).or_else(|| ENGLISH.get(word.strip_suffix('s')?));
    known.map_or(word, |&english| english.into())
}
