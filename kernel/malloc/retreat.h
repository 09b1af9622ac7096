/* What `malloc` has used and freed can serve tasks and the other managers. */
#pragma once

/* From now on, before a mapping of pages fails, the default heap gives up its unused top. */
void retreat_allow(void);
