"""Start the app, and navigate among its pages."""

from importlib import import_module
from threading import Timer

import streamlit as st

# The server answers nothing until this file has run, and starts slowly beside a busy thread.
# So the pages' modules load a moment later, while the browser loads Streamlit's scripts.
preloading = Timer(0.3, import_module, ["pages.widgets.examples.importing"])
preloading.start()


def main() -> None:
    preloading.cancel()  # if it has not begun
    preloading.join()
    from core.assets import ASSETS
    from core.errors import TenshotError
    from pages.widgets.common import session, sidebar, text
    from pages.widgets.common.steps import PRESENT, SECTIONS

    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    st.logo(str(ASSETS / "logo.svg"), size="large", icon_image=str(ASSETS / "icon.svg"))
    st.html(ASSETS / "text.css")
    st.html(ASSETS / "style.css")
    script = (ASSETS / "clicks.js").read_text(encoding="utf-8")
    st.html(f'<span id="clicks"></span><script>{script}</script>', unsafe_allow_javascript=True)
    page = st.navigation(
        {
            section: [st.Page(step.file, title=step.label, icon=step.icon) for step in pages]
            for section, pages in SECTIONS.items()
        }
    )
    st.set_page_config(page_title=f"{page.title.split()[-1]} · Tenshot")
    session.forget_reads()
    try:
        session.write_address()
        if page.title != PRESENT.name:
            sidebar.show()
        jobs, device = session.jobs(), session.project().device()
        try:
            page.run()
        finally:  # last, so that the workers do not slow the first screen
            jobs.warm_up(device)
    except session.DeletedProjectError as error:
        sidebar.offer_another(str(error))
    except TenshotError as error:
        text.error(str(error))


# Without this wrapper, a first visit to /train would run that page with no navigation.
app = st.App(main)

if __name__ == "__main__":
    main()
