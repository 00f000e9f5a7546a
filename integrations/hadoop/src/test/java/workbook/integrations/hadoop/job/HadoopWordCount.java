package workbook.integrations.hadoop.job;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import workbook.calls.internal.wiring.CallsComponentFactory;

/** A word count job for Hadoop's local job runner, built from Hadoop's library mapper and reducer. */
final class HadoopWordCount {
    /** Uses the reference solution's partitioning, so that part files can be compared individually. */
    static final class WorkbookPartitioner extends Partitioner<Text, IntWritable> {
        @Override
        public int getPartition(Text word, IntWritable count, int reducers) {
            return CallsComponentFactory.createWordCount().getPartition(word.toString(), reducers);
        }
    }

    private HadoopWordCount() {}

    /** Returns an unsubmitted job that writes its intermediate files to {@code tempDirectory}. */
    static Job createJob(Path input, Path output, Path tempDirectory) throws IOException {
        Configuration configuration = new Configuration();
        configuration.set("hadoop.tmp.dir", tempDirectory.toString());
        configuration.set(
                "mapreduce.jobtracker.staging.root.dir",
                tempDirectory.resolve("staging").toString());
        // The defaults, a 100 MB sort buffer and a 5 s poll interval, are for longer jobs.
        configuration.setInt("mapreduce.task.io.sort.mb", 1);
        configuration.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 10);

        Job job = Job.getInstance(configuration);
        job.setMapperClass(TokenCounterMapper.class);
        job.setCombinerClass(IntSumReducer.class);
        job.setReducerClass(IntSumReducer.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        FileInputFormat.addInputPath(job, new org.apache.hadoop.fs.Path(input.toUri()));
        FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(output.toUri()));
        return job;
    }
}
