package workbook.machines.demo;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import workbook.calls.internal.job.LocalJob;
import workbook.calls.internal.job.ReferenceWordCount;
import workbook.calls.internal.wiring.CallsComponentFactory;
import workbook.dispatch.Event;
import workbook.kit.RunFailedException;
import workbook.kit.explore.ExplorationResult;
import workbook.kit.spi.CommandContext;
import workbook.kit.spi.Demo;
import workbook.kit.spi.JobRequest;
import workbook.kit.trace.TraceEvent;
import workbook.kit.trace.TraceFormatter;
import workbook.kit.trace.TraceKeys;
import workbook.machines.api.event.JobCounter;
import workbook.machines.api.event.JobEvent;
import workbook.machines.api.event.JobReport;
import workbook.machines.api.event.JobState;
import workbook.machines.api.event.TaskEvent;
import workbook.machines.internal.model.AppMasterModel;
import workbook.machines.internal.model.InjectedFault;
import workbook.machines.internal.model.LaunchModel;
import workbook.machines.internal.wiring.MachineComponentFactory;
import workbook.machines.launch.FlagBasedLaunchController;
import workbook.machines.table.Transition;

/** Shows the bug in the flag-based controller, the dispatch of one event, and a job with injected faults. */
public final class MachinesDemo implements Demo {
    private static final int MAP_COUNT = 3;

    @Override
    public String getModuleId() {
        return "03";
    }

    @Override
    public String getTitle() {
        return "A table instead of nested ifs";
    }

    @Override
    public void run(Path input, CommandContext invocation) throws IOException, InterruptedException {
        PrintWriter out = invocation.out();
        compareLaunchControllers(out);
        Path output = invocation.tempDirectory().resolve("machines-output");
        long splitBytes = Files.size(input) / MAP_COUNT + 1;
        JobRequest request =
                new JobRequest("word-count", List.of(input), output, 1, splitBytes, StandardCharsets.UTF_8);
        try (LocalJob job =
                LocalJob.planJob(request, invocation.tempDirectory(), CallsComponentFactory.createWordCount())) {
            FaultInjectionJob run = new FaultInjectionJob(job);
            run.submitJob();
            traceJobInit(run, out);
            finishJob(run, out);
        }
        out.println(
                "  Exact: " + ReferenceWordCount.formatSummary(ReferenceWordCount.verifyOutput(input, output)) + ".");
        exploreJob(out);
        out.flush();
    }

    private static void compareLaunchControllers(PrintWriter out) {
        out.println("One task on a tracker, in every order of DOWNLOADED, EXITED and KILL");
        out.println("  With flags and ifs:");
        printResult(LaunchModel.exploreStates(FlagBasedLaunchController::new), out);
        out.println("  With a table:");
        printAndRequireSuccess(LaunchModel.exploreStates(MachineComponentFactory::createLaunchController), out);
    }

    private static void traceJobInit(FaultInjectionJob run, PrintWriter out) {
        List<Event<?>> pending = run.getPendingEvents();
        if (pending.size() < 2 || !(pending.get(0) instanceof JobEvent first)) {
            throw new RunFailedException("the app master did not post JOB_INIT and JOB_START");
        }
        Transition<?, JobState, ?, ?> transition =
                MachineComponentFactory.getJobTable().findTransition(JobState.NEW, first.type());
        out.println();
        out.println("One event, from the queue to its hook");
        out.println("  queue     holds " + pending.stream().map(Event::type).toList());
        out.println("  registry  selects the handler for "
                + first.type().getDeclaringClass().getSimpleName());
        out.println("  router    selects " + first.job());
        out.println("  table     at NEW, " + first.type() + " may lead to "
                + (transition == null ? Set.of() : transition.targets()));
        run.deliverNextEvent();
        run.getTraceEvents()
                .forEach(event -> out.println("  hook      has run, and " + event.subject() + " " + event.text()));
        run.deliverNextEvent();
        long tasks = run.getPendingEvents().stream()
                .filter(TaskEvent.class::isInstance)
                .count();
        out.println("  queue     after JOB_START, holds an event for each of " + tasks + " new tasks");
    }

    private static void finishJob(FaultInjectionJob run, PrintWriter out) throws InterruptedException {
        JobReport report = run.runToCompletion();
        out.println();
        out.println("The whole job, on virtual time. One map fails, and one would take "
                + FaultInjectionJob.STRAGGLER_DURATION.toSeconds() + "s.");
        run.getTraceEvents().stream()
                .filter(MachinesDemo::isSignificantTransition)
                .forEach(event -> out.println(TraceFormatter.formatLine(event)));
        if (report.state() != JobState.SUCCEEDED) {
            throw new RunFailedException(
                    "the job ended as " + report.state() + ". " + String.join(" ", report.diagnostics()));
        }
        out.printf(
                Locale.ROOT,
                "  %d transitions in all. Attempts: %d launched, %d failed, %d killed.%n",
                run.getTraceEvents().size(),
                report.getCounter(JobCounter.LAUNCHED_ATTEMPTS),
                report.getCounter(JobCounter.FAILED_ATTEMPTS),
                report.getCounter(JobCounter.KILLED_ATTEMPTS));
    }

    /** Selects the job's transitions and each attempt's launch and end. Task transitions would only repeat those. */
    private static boolean isSignificantTransition(TraceEvent event) {
        String cause = event.details().getOrDefault(TraceKeys.MESSAGE, "");
        return !cause.startsWith("T_") && !cause.equals("TA_SCHEDULE") && !cause.equals("TA_COMMIT_PENDING");
    }

    private static void exploreJob(PrintWriter out) {
        out.println();
        out.println("A job of two tasks, in every order of events, with a kill at any time");
        printAndRequireSuccess(
                AppMasterModel.exploreStates(List.of(1, 1), EnumSet.of(InjectedFault.KILL), 100_000), out);
    }

    private static void printAndRequireSuccess(ExplorationResult exploration, PrintWriter out) {
        printResult(exploration, out);
        if (exploration.violation().isPresent()) {
            throw new RunFailedException(exploration.violation().get().message());
        }
    }

    private static void printResult(ExplorationResult exploration, PrintWriter out) {
        exploration
                .violation()
                .map(Object::toString)
                .orElse("No rule is violated in any of " + exploration.stateCount() + " states."
                        + (exploration.exhaustive() ? "" : " There are more states, which were only sampled."))
                .lines()
                .forEach(line -> out.println("    " + line));
    }
}
