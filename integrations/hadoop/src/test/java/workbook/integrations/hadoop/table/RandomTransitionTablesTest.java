package workbook.integrations.hadoop.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.table.StateMachine;
import workbook.machines.table.TransitionListener;
import workbook.machines.table.TransitionTable;
import workbook.machines.table.TransitionTableBuilder;
import workbook.testkit.Seeds;

/** Builds the same random table with both factories, and sends both machines the same events. States are months. */
class RandomTransitionTablesTest {
    private static final int TABLE_COUNT = 1_000;
    private static final int EVENT_COUNT = 200;

    private interface MachineFactory {
        StateMachine<Month, DayOfWeek, Integer> createMachine(
                TransitionTable<List<String>, Month, DayOfWeek, Integer> table,
                List<String> log,
                TransitionListener<Month, DayOfWeek> listener);
    }

    @Test
    void matchesHadoopHookCallsAndStates() {
        Set<String> observedKinds = new TreeSet<>();

        Seeds.streamSeeds(TABLE_COUNT).forEach(seed -> {
            List<String> workbookLog = runRandomEvents(
                    seed, MachineComponentFactory.createTableBuilder(), MachineComponentFactory::createMachine);
            List<String> hadoopLog =
                    runRandomEvents(seed, new HadoopFactoryAdapter<>(), HadoopStateMachineAdapter::new);

            assertThat(workbookLog).as("seed %d", seed).isEqualTo(hadoopLog);
            workbookLog.forEach(line -> observedKinds.add(line.substring(0, line.indexOf(' '))));
        });

        assertThat(observedKinds)
                .as("observed log entry kinds")
                .containsExactlyInAnyOrder(
                        "hook",
                        "decision",
                        "listener",
                        "returned",
                        "ArithmeticException",
                        "InvalidStateTransitionException");
    }

    private static List<String> runRandomEvents(
            long seed,
            TransitionTableBuilder<List<String>, Month, DayOfWeek, Integer> factory,
            MachineFactory machineFactory) {
        Random random = new Random(seed);
        for (Month from : Month.values()) {
            for (DayOfWeek on : DayOfWeek.values()) {
                addRandomTransition(factory, from, on, random);
            }
        }
        List<String> log = new ArrayList<>();
        var machine = machineFactory.createMachine(
                factory.build(chooseRandomState(random)),
                log,
                (from, on, to) -> log.add("listener " + List.of(from, on, to)));
        for (int i = 0; i < EVENT_COUNT; i++) {
            try {
                Month to = machine.doTransition(DayOfWeek.of(random.nextInt(1, 8)), random.nextInt(12));
                log.add("returned " + to + " at " + machine.getCurrentState());
            } catch (RuntimeException thrown) {
                log.add(thrown.getClass().getSimpleName() + " at " + machine.getCurrentState());
            }
        }
        return log;
    }

    /** Adds a random transition or none. Every hook throws on event 0, and may return an undeclared target state. */
    private static void addRandomTransition(
            TransitionTableBuilder<List<String>, Month, DayOfWeek, Integer> factory,
            Month from,
            DayOfWeek on,
            Random random) {
        Month to = chooseRandomState(random);
        switch (random.nextInt(4)) {
            case 0 -> factory.addTransition(from, to, on, (log, event) -> log.add("hook " + on + 12 / event));
            case 1 ->
                factory.addTransition(from, EnumSet.of(to, to.plus(1), chooseRandomState(random)), on, (log, event) -> {
                    log.add("decision " + on + 12 / event);
                    return to.plus(event % 3);
                });
            case 2 -> factory.ignore(from, Set.of(on));
            default -> {}
        }
    }

    private static Month chooseRandomState(Random random) {
        return Month.of(random.nextInt(1, 13));
    }
}
