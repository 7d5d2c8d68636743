"""Model-written changes that should not alter a page's genre, and texts that should get none."""

import base64
import random
import re
import textwrap

FURNITURE = (
    (
        "Home | News | Sport | Business | Culture | About us | Contact | Log in",
        "© 2024 Northfield Media Ltd. All rights reserved.\n"
        "Privacy Policy | Terms of Use | Sitemap",
    ),
    (
        "Skip to main content\nMenu\nHome\nProducts\nServices\nBlog\nAbout\nContact\nSearch\n"
        "Sign in",
        "Share this:\nFacebook\nTwitter\nRelated posts\nSubscribe to our newsletter\n"
        "We use cookies to improve your experience. By continuing to browse you agree to our use "
        "of cookies.\nAccept\nCopyright 2023. Powered by WordPress.",
    ),
    (
        "Toggle navigation\nHarbour & Pine\nNew In\nWomen\nMen\nKids\nGifts\nSale\nMy Account\n"
        "Basket (0)",
        "Customer care\nDelivery\nReturns\nFAQs\nOur story\nCareers\nFollow us\nInstagram\n"
        "Pinterest\nTerms and conditions\nPrivacy\nBack to top",
    ),
)


def furnished(furniture: tuple[str, str], text: str) -> str:
    return f"{furniture[0]}\n{text}\n{furniture[1]}"


def rewrapped(text: str) -> str:
    return textwrap.fill(text, 72, break_long_words=False, break_on_hyphens=False)


def joined(text: str) -> str:
    return " ".join(text.split())


def curly_quotes(text: str) -> str:
    return re.sub(r'(^|\s)"', r"\1“", text).replace('"', "”").replace("'", "’")


def not_prose(seed: int = 0) -> dict[str, list[str]]:
    """Twenty texts of each kind, of growing length."""
    rng = random.Random(seed)

    def statement() -> str:
        a, b, c = rng.sample("abcdefnrtuio", 3)
        return rng.choice(
            (
                f"function {a}({b},{c}){{return {b}&&{b}.length>{c}?{b}.slice(0,{c}):null}}",
                f"for(var {a}=0;{a}<{b}.length;{a}++)if({c}[{a}]===this.value)break;",
                f'var {a}=document.createElement("div");{a}.style.display="none";',
                f"if(!({a} in {b}))throw new Error({c});else {b}[{a}]=new Date;",
            )
        )

    def row() -> str:
        return "\t".join(f"{rng.uniform(0, 5000):.2f}" for _ in range(6))

    sizes = range(10, 210, 10)
    return {
        "minified code": ["".join(statement() for _ in range(size)) for size in sizes],
        "base64": [base64.b64encode(rng.randbytes(40 * size)).decode() for size in sizes],
        "tables of numbers": ["\n".join(row() for _ in range(size)) for size in sizes],
    }
