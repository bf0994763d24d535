#include "unit.h"

#include "web/refresh.h"

TEST(refresh, follows_the_declarative_steps)
{
    static const char *const cases[][2] = {
        {"0; URL=/a", "/a"},
        {"0;url='/b'", "/b"},
        {"2;URL=/c", "/c"},
        {"0; /d", "/d"},
        {" 1.5 , uRl \n= \"/e f\" tail", "/e f"},
        {".5 /f", "/f"},
        {"0;url='/g", "/g"},
        {"0;'/h'x", "/h"},
        {"0;url=/i'j;k", "/i'j;k"},
        {"0;urls.html", "urls.html"},
        {"0;url /l", "url /l"},
        {"0;;/m", ";/m"},
        {"30", NULL},
        {"30;", NULL},
        {"0;url=", NULL},
        {"0;url=''", NULL},
        {"url=/a", NULL},
        {"-1;url=/a", NULL},
        {"0url=/a", NULL},
        {"", NULL},
        {NULL, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_span(refresh_target(span_of(cases[i][0])), cases[i][1]);
}
