/* Manual pages, from templates in man(7) macros. In a template:
 *
 *   @VERSION@       anywhere, is the program's version;
 *   @PKGDATADIR@    anywhere, is the folder of the installed data, `data_folder`;
 *   @COMMANDS@      alone on a line, is the list of commands;
 *   @REASONS@       alone on a line, is the list of reasons;
 *   @OPTIONS NAME@  alone on a line, is the list of that command's options.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool page_print(const char *template_path, const char *data_folder, GError **error);
