package workbook.sums;

import java.util.function.IntUnaryOperator;

public final class Repeater {
    public int twice(IntUnaryOperator step, int n) {
        // @swap twice 1
        // @with return step.applyAsInt(n);
        return step.applyAsInt(step.applyAsInt(n));
        // @end
    }
}
