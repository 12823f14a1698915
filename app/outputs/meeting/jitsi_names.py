"""What Jitsi calls its buttons, which have no ids, in its main languages."""

from typing import NamedTuple

EMOJI = "👍👏😂😮❤"


class Names(NamedTuple):
    """Where Jitsi has no translation, it shows the English."""

    raise_hand: str
    lower_hand: str
    more_actions: str
    reactions_menu: str
    reactions: tuple[str, ...]  # in the order of EMOJI, as far as they are translated


LANGUAGES = {
    "en": Names(
        "Raise your hand",
        "Lower your hand",
        "More actions",
        "Reactions menu",
        ("Thumbs Up", "Clap", "Laugh", "Surprised", "Heart"),
    ),
    "de": Names(
        "Hand heben",
        "Hand senken",
        "Menü „Weitere Einstellungen“ ein-/ausschalten",
        "Interaktionsmenü öffnen / schließen",
        ("Daumen nach oben", "Klatschen", "Lachen", "Überrascht", "Herz"),
    ),
    "fr": Names(
        "Lever la main",
        "Baisser la main",
        "Activer / Désactiver le menu d'actions supplémentaires",
        "Ouvrir / fermer le menu réactions",
        ("Approuver", "Applaudir", "Rire", "Surpris", "Cœur"),
    ),
    "es": Names(
        "Levantar o bajar la mano",
        "Bajar mano",
        "Alternar más acciones",
        "Abrir / Cerrar el menú de reacciones",
        ("Pulgares arriba", "Aplauso", "Ríete", "Sorprendido"),
    ),
    "pt": Names(
        "Levantar a mão",
        "Baixar a mão",
        "Mais ações",
        "Menu de reações",
        ("Aprovado", "Aplausos", "Risos", "Surpreendido"),
    ),
    "ptBR": Names(
        "Alternar levantar a mão",
        "Abaixar a mão",
        "Alternar mais menu de ações",
        "Abrir / fechar menu de reações",
        ("Gostei", "Aplauso", "Risada", "Surpresa"),
    ),
    "it": Names(
        "Alza o abbassa la mano",
        "Lower your hand",
        "Attiva o disattiva menu avanzato",
        "Reazioni",
        ("Mi piace", "Applaudi", "Ridi", "Sorpreso"),
    ),
    "nl": Names(
        "Hand opsteken in- of uitschakelen",
        "Lower your hand",
        "Meer acties menu in- of uitschakelen",
        "Reactions menu",
        (),
    ),
    "pl": Names(
        "Przełączyć rękę w górę",
        "Opuść rękę",
        "Przełączanie menu więcej działań",
        "Otwórz / Zamknij reakcje",
        ("Kciuk w górę", "Klaskanie", "Śmiech", "Zaskoczony"),
    ),
    "ru": Names(
        "Поднять руку",
        "Опустить руку",
        "Показать/скрыть меню доп. настроек",
        "Открыть/закрыть меню реакций",
        ("Палец вверх", "Хлопок", "Смех", "Удивлен"),
    ),
    "uk": Names(
        "Підняти руку",
        "Опустити руку",
        "Додаткові команди",
        "Меню реакцій",
        ("Подобається", "Овації", "Сміюся", "Подив"),
    ),
    "tr": Names(
        "El kaldırmayı aç/kapat",
        "Elini indir",
        "Diğer işlemler menüsünü aç/kapat",
        "Reaksiyon menüsünü Aç / Kapa",
        ("Çok iyi!", "Alkış", "Gül", "Sürpriz"),
    ),
    "ja": Names(
        "手を挙げる / 下げる",
        "Lower your hand",
        "詳細な操作",
        "リアクションメニューを開く / 閉じる",
        ("いいね!", "拍手", "笑", "ビックリ"),
    ),
    "ko": Names("손 들기", "손 내리기", "추가 작업", "반응 메뉴", ("좋아요", "박수", "웃음", "놀람", "하트")),
    "zhCN": Names("举手", "放下手", "更多操作", "反应菜单", ("竖起大拇指", "鼓掌", "大笑", "惊讶")),
    "zhTW": Names("舉手", "放下手", "更多動作", "反應選單", ("比讚", "鼓掌", "大笑", "驚訝")),
    "sv": Names(
        "Räck upp handen",
        "Sänk din hand",
        "Fler åtgärder",
        "Reaktionsmeny",
        ("Tummen upp", "Applådera", "Skratta", "Förvånad", "Kärlek"),
    ),
}
