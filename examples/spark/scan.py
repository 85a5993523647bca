"""Scans an archive of access logs on Spark, and saves one part for each partition. See docs/nightly.md."""

import argparse
import contextlib
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from pyspark import SparkContext, SparkFiles, StorageLevel

NEVER_SPLIT = 2**62


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", help="a path or pattern that Spark can read")
    parser.add_argument("robots", type=Path, help="the robots.txt, on this machine")
    parser.add_argument("parts", type=Path, help="a new folder on this machine")
    parser.add_argument("--split", type=int, metavar="BYTES", help="cut files into pieces: only for logs without headers")
    parser.add_argument("--crawlwatch", default="crawlwatch", help="the command on the workers")
    parser.add_argument("--options", default="", help="more for each scan, as in --options='--site shop.example'")
    return parser.parse_args()


def scan(lines, command, robots):
    """RDD.pipe would read the part as lines of text, and it is binary."""
    with tempfile.TemporaryFile() as output:
        folder = os.path.dirname(SparkFiles.get(robots))
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, cwd=folder)
        # A scan that stops early says why, in its part or on standard error.
        with contextlib.suppress(BrokenPipeError), process.stdin as pipe:
            pipe.writelines(line.encode() + b"\n" for _, line in lines)
        status = process.wait()
        output.seek(0)
        part = output.read()
    # An incomplete scan exits with 2 but writes its part, and the report then tells what is missing.
    if status not in (0, 2) or not part:
        raise RuntimeError(f"{shlex.join(command)} failed with status {status}: see the worker's standard error")
    yield part


def main():
    args = read_arguments()
    args.parts.mkdir(mode=0o700, parents=True)
    # Stays empty if the job fails, and "report" refuses a folder that holds an empty file.
    unfinished = args.parts / "unfinished"
    unfinished.touch()
    robots = args.robots.name
    command = [*shlex.split(args.crawlwatch), "scan", "-", "--robots", robots, *shlex.split(args.options)]
    size = str(args.split or NEVER_SPLIT)
    with SparkContext(appName="crawlwatch") as spark:
        spark.addFile(str(args.robots.absolute()))
        lines = spark.newAPIHadoopFile(
            args.logs,
            "org.apache.hadoop.mapreduce.lib.input.TextInputFormat",
            "org.apache.hadoop.io.LongWritable",
            "org.apache.hadoop.io.Text",
            conf={
                "mapreduce.input.fileinputformat.split.minsize": size,
                "mapreduce.input.fileinputformat.split.maxsize": size,
                "textinputformat.record.delimiter": "\n",
            },
        )
        parts = lines.mapPartitions(lambda own: scan(own, command, robots)).persist(StorageLevel.DISK_ONLY)
        # Counting runs the scans side by side. The driver then fetches one part at a time.
        parts.count()
        for number, part in enumerate(parts.toLocalIterator()):
            (args.parts / f"{number:05}.part").write_bytes(part)
    unfinished.unlink()


if __name__ == "__main__":
    main()
