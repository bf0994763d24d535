-- What the evidence says of an ambiguous parameter, such as sid, on one host.
CREATE TABLE session_param (
    host TEXT,
    name TEXT,                -- in lower case
    meaning INTEGER NOT NULL, -- a ParamMeaning of session_params.h
    PRIMARY KEY (host, name)
) WITHOUT ROWID;
