package workbook.integrations.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.common.PathUtils;
import org.junit.jupiter.api.Test;
import workbook.cluster.api.protocol.AppId;
import workbook.cluster.api.protocol.MemberId;
import workbook.cluster.api.protocol.WorkerId;
import workbook.kit.InvalidInputException;
import workbook.kit.net.Address;
import workbook.kit.zookeeper.ZooKeeperSettings;
import workbook.testkit.PropertyCheck;

/** Checks seeded random znode names and connect strings against ZooKeeper's own validation. */
class ZooKeeperNamesFuzzTest {
    private static final int SAMPLE_COUNT = 2_000;

    private final List<Object> accepted = new ArrayList<>();

    @Test
    void roundTripsEveryMemberThroughValidZNodeName() {
        Arbitrary<MemberId> members = Combinators.combine(
                        Arbitraries.of(true, false),
                        Arbitraries.strings()
                                .withChars("-.:%_01a")
                                .ofMinLength(1)
                                .ofMaxLength(12),
                        Arbitraries.integers().between(0, 65_535),
                        Arbitraries.longs().greaterOrEqual(0))
                .as((worker, host, port, incarnation) -> worker
                        ? new WorkerId(new Address(host, port), incarnation)
                        : new AppId(new Address(host, port), incarnation));

        PropertyCheck.checkForAll(SAMPLE_COUNT, members, member -> {
            PathUtils.validatePath("/" + ZNodeLayout.formatNodeName(member));
            assertThat(ZNodeLayout.parseNodeName(ZNodeLayout.formatNodeName(member)))
                    .contains(member);
        });
    }

    @Test
    void parsesOnlyCanonicalZNodeNames() {
        Arbitrary<String> names =
                mutateTwice("worker-12-lab-7-4000", "", "0", "-", "+", " ", "99999999999999999999", "é");

        PropertyCheck.checkForAll(
                SAMPLE_COUNT,
                names,
                name -> ZNodeLayout.parseNodeName(name).ifPresent(member -> {
                    assertThat(ZNodeLayout.formatNodeName(member)).isEqualTo(name);
                    accepted.add(member);
                }));

        assertThat(accepted).hasSizeBetween(20, SAMPLE_COUNT - 20);
    }

    @Test
    void parsesConnectStringLikeZooKeeperOrRejectsIt() {
        Arbitrary<String> connectStrings = mutateTwice(
                "a:1,[::1]:2181/class/b", "", "/", ".", "/..", ",", ":", "[", "]", "0", " ", "\n", "词", "𠮷", "\uFFF0");

        PropertyCheck.checkForAll(SAMPLE_COUNT, connectStrings, text -> {
            ZooKeeperSettings settings;
            try {
                settings = ZooKeeperSettings.parse(text, Duration.ofSeconds(10));
            } catch (InvalidInputException rejection) {
                assertThat(rejection.getMessage()).matches("'\\P{Cc}*' (is not an address|is not a valid chroot): .+");
                return;
            }
            PathUtils.validatePath(ZNodeLayout.getRootPath(settings));
            assertThat(new ConnectStringParser(settings.formatServers()).getServerAddresses())
                    .map(server -> new Address(server.getHostString(), server.getPort()))
                    .isEqualTo(settings.servers());
            accepted.add(settings);
        });

        assertThat(accepted).hasSizeBetween(20, SAMPLE_COUNT - 20);
    }

    /** Returns {@code validInput} with two short ranges each replaced by one of {@code replacements}. */
    private static Arbitrary<String> mutateTwice(String validInput, String... replacements) {
        return mutateOnce(validInput, replacements).flatMap(mutated -> mutateOnce(mutated, replacements));
    }

    private static Arbitrary<String> mutateOnce(String text, String... replacements) {
        return Combinators.combine(
                        Arbitraries.integers().between(0, text.length()),
                        Arbitraries.of(0, 1, 2),
                        Arbitraries.of(replacements))
                .as((start, length, replacement) -> new StringBuilder(text)
                        .replace(start, start + length, replacement)
                        .toString());
    }
}
