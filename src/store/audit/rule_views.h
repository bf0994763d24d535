/* The views that are made from the rules: rule, and findings. */
#pragma once

/* The statements that create them, for the schema. */
char *rule_views_sql(void);
