#include "monitor/replay/trace.h"

#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct trace_reader reader;
    struct request request;
    for (trace_open(&reader, (const char *)bytes, size); trace_next(&reader, &request);) {
        EXPECT(request.kind == 'a' || request.kind == 'r' || request.kind == 'f');
        EXPECT(request.id < MOST_IDS && request.id >= (request.kind == 'f' ? NULL_ID : 0));
    }
    EXPECT((reader.at == reader.end || reader.problem) && reader.line <= size + 1);
    return 0;
}
