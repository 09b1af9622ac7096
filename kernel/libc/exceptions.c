/* A throw leaves frames without running their epilogues, so their guards end here. */
#include <unwind.h>

#include "hal/cortex_m/core.h"
#include "heap/shadow/variables.h"
#include "kernel/libc/checks.h"

_Unwind_Reason_Code __gxx_personality_v0(_Unwind_State state, _Unwind_Control_Block *exception,
                                         struct _Unwind_Context *frame);

/* The unwinder asks this about each frame, and goes on in one that has a catch or a destructor. */
WRAPPER(_Unwind_Reason_Code, __gxx_personality_v0, _Unwind_State state,
        _Unwind_Control_Block *exception, struct _Unwind_Context *frame)
{
    _Unwind_Reason_Code answer = __gxx_personality_v0(state, exception, frame);
    if (answer == _URC_INSTALL_CONTEXT)
        variable_abandon((struct range){core_stack_pointer(), _Unwind_GetGR(frame, REG_SP)});
    return answer;
}
