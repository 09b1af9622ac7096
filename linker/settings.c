/* Compiled into an image when its textbook allocator has settings. */
const char cordon_heap_settings[] = CORDON_HEAP_SETTINGS;
