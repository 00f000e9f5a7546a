package workbook.actors.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import workbook.kit.net.Address;

class ActorPathTest {
    private final ActorPath base = ActorPath.ofRemote("sys", new Address("::1", 7), "user", "a");

    @Test
    void resolvesRelativeAndAbsolutePaths() {
        assertThat(base.resolve("b/c")).hasToString("workbook://sys@[::1]:7/user/a/b/c");
        assertThat(base.resolve("../b").toStringWithoutAddress()).isEqualTo("/user/b");
        assertThat(base.resolve("/temp//x/").toStringWithoutAddress()).isEqualTo("/temp/x");
        assertThat(base.resolve("../..").name()).isEmpty();
    }

    @Test
    void rejectsAPathAboveTheRoot() {
        assertThatIllegalArgumentException().isThrownBy(() -> base.resolve("../../.."));
    }
}
