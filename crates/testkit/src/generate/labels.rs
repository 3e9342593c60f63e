//! Text in many scripts, short and long.

pub const LABELS: &[&str] = &[
    "A",
    "Search",
    "Fraud review",
    "WAREHOUSE WORKFLOW",
    "A name that goes on for much longer than any card, lane or phone has room for, and then goes on some more",
    "Donaudampfschifffahrtsgesellschaftskapitänsmützenbestellung",
    "Tie\u{302}\u{301}ng Vie\u{323}\u{302}t: đơn hàng",
    "Z\u{351}\u{36b}\u{343}a\u{36a}\u{302}\u{36b}l\u{33d}\u{34f}g\u{334}\u{319}o\u{324}\u{31e}",
    "Поиск",
    "ЖУРНАЛ ШИРОКИХ СООБЩЕНИЙ",
    "Παραγγελίες που περιμένουν",
    "検索",
    "注文を受け付けて在庫を引き当てるサービス",
    "주문 처리 대기열",
    "بحث",
    "خدمة معالجة الطلبات والمدفوعات (2)",
    "חיפוש הזמנות",
    "क्षेत्रीय ऑर्डर प्रसंस्करण सेवा",
    "ஆர்டர் செயலாக்கம்",
    "บริการประมวลผลคำสั่งซื้อที่รออยู่",
    "📦",
    "👩🏽‍💻 Team 🇧🇷🇯🇵 👨‍👩‍👧‍👦 1️⃣ ❤️ orders",
];

/// Of message ids. No two can make the same id.
pub const PREFIXES: [&str; 9] = ["o", "p", "q", "r", "shipment-order-", "заказ", "注文", "طلب", "📦"];

/// A template for what a producer calls its messages.
pub const NOUNS: &str =
    "<|||noun = 'order'|noun = 'WAREHOUSE WORKFLOW MEASUREMENT'|noun = 'הזמנה'\nplural = 'הזמנות'|noun = '注文'>";
