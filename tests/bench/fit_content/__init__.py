"""Fits the model that finds a page's main content, and writes src/web/content/model.def.

    PYTHONPATH=tests /usr/bin/python3 -m bench.fit_content \\
        .build/opt/content-features ../shared/data/web-pages.tar.xz src/web/content/model.def

It needs python3-scipy and python3-xgboost. It never uses the sites that are set aside.
"""
