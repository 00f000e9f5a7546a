package workbook.sums;

import java.util.function.IntUnaryOperator;

public final class Doubler implements IntUnaryOperator {
    @Override
    public int applyAsInt(int n) {
        // @todo double 1 double it
        return 2 * n;
        // @end
    }
}
