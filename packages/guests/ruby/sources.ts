// Ruby code that mends what the WASI build leaves out. Left alone, `system` would run nothing and report success.
import { GATEWAY } from "../wasi/gateway.js";

const START = `
$LOAD_PATH.concat(Dir["/usr/local/lib/ruby/gems/*/gems/*/lib"])
autoload :Gem, "rubygems"
autoload :RbConfig, "rbconfig"
autoload :Monitor, "monitor"
autoload :Memsh, "${GATEWAY}/memsh.rb"
autoload :Open3, "${GATEWAY}/memsh.rb"
$LOADED_FEATURES << "open3.rb"
$memsh_status = nil
alias $? $memsh_status

{ Kernel => %i[system \` spawn], Kernel.singleton_class => %i[system \` spawn], Process.singleton_class => %i[spawn],
  IO.singleton_class => %i[popen] }.each do |owner, names|
  names.each do |name|
    owner.remove_method(name)
    owner.define_method(name) { |*args, **options, &block| Memsh.public_send(name, *args, **options, &block) }
  end
end
# The build's own sleep spins on the clock.
[Kernel, Kernel.singleton_class].each do |owner|
  owner.remove_method(:sleep)
  owner.define_method(:sleep) { |seconds = nil| Memsh.pause(seconds) }
end
Kernel.send(:private, :system, :\`, :spawn, :sleep)

class << Process
  remove_method :kill
  def kill(*) = raise(NotImplementedError, "there are no signals here; use the command kill")
end

class File
  remove_method :flock
  def flock(how) = Memsh.flock(self, how)
  def stat = path ? Memsh.with_mode(super, path, "follow") : super
end

# Minitest starts a pool of threads, which this build lacks, unless it is told to have none.
def Object.const_added(name) = (ENV["MT_CPU"] ||= "0" if name == :Minitest)

# The script is not run as a main program is, so its variables are put in TOPLEVEL_BINDING by hand.
TracePoint.new(:script_compiled) do |compiled|
  next unless compiled.instruction_sequence.label == "<main>"
  compiled.disable
  TracePoint.new(:line) do |first|
    first.disable
    Object.send(:remove_const, :TOPLEVEL_BINDING)
    Object.const_set(:TOPLEVEL_BINDING, first.binding)
  end.enable(target: compiled.instruction_sequence)
rescue ArgumentError # The script has no lines.
end.enable

class << File
  prepend(Module.new do
    def chmod(mode, *paths) = paths.each { Memsh.call(_1, "chmod", File.absolute_path(_1), mode) }.size
    def stat(path) = Memsh.with_mode(super, path, "follow")
    def lstat(path) = Memsh.with_mode(super, path, "")
    { readable?: 0o400, writable?: 0o200, executable?: 0o100 }.each do |name, bit|
      define_method(name) { |path| exist?(path) && (Memsh.mode_of(path) || 0o444).anybits?(bit) }
    end
  end)
end
`;

const LIBRARY = `
require "stringio"

module Memsh
  Status = Struct.new(:exitstatus) do
    def success? = exitstatus.zero?
    def exited? = true
    def signaled? = false
    def to_i = exitstatus << 8
    def to_s = "exit #{exitstatus}"
    def ==(other) = to_i == other.to_i
  end

  class << self
    def call(subject, *words)
      words = words.map { _1.to_s.b }
      raise ArgumentError, "string contains null byte" if words.any? { _1.include?("\\0") }
      File.binwrite("${GATEWAY}/request", words.join("\\0"))
      result = Integer(File.binread("${GATEWAY}/reply"))
      result.negative? ? raise(SystemCallError.new(subject.to_s, -result)) : result
    end

    def pause(seconds)
      raise TypeError, "can't convert #{seconds.class} into time interval" unless seconds.nil? || seconds.is_a?(Numeric)
      raise ArgumentError, "time interval must not be negative" if seconds&.negative?
      call("sleep", "sleep", seconds ? (1000 * seconds).to_f : "Infinity")
      seconds.round
    end

    def mode_of(path, follow = "follow")
      call(path, "mode", File.absolute_path(path), follow) & 0o7777
    rescue SystemCallError
      nil # The standard library is not in the volume.
    end

    def with_mode(status, path, follow)
      mode = mode_of(path, follow)
      status.define_singleton_method(:mode) { super() | mode } if mode
      status
    end

    def flock(file, how)
      kind = how.anybits?(File::LOCK_UN) ? "none" : how.anybits?(File::LOCK_EX) ? "exclusive" : "shared"
      path = File.absolute_path(file.path)
      file.flush if kind == "none"
      call(path, "lock", path, kind)
      unless file.singleton_methods.include?(:close)
        file.define_singleton_method(:close) { super().tap { Memsh.call(path, "lock", path, "none") } }
      end
      0
    rescue Errno::EAGAIN
      return false if how.anybits?(File::LOCK_NB)
      sleep 0.01
      retry
    end

    def spawn(*, **) = raise(NotImplementedError, "spawn is not available; use system or Open3.capture3")

    # Runs a command to its end. Gives what it wrote to the streams whose route is "keep".
    def run(args, input: nil, out: "stdout", err: "stderr", chdir: ".")
      env = ENV.to_h.merge(args.first.is_a?(Hash) ? args.shift : {}).compact.map { _1.join("=") }
      argv = args.one? && args.first.is_a?(String) ? ["/bin/sh", "-c", *args] : args.flatten
      [$stdout, $stderr].each(&:flush)
      File.binwrite("${GATEWAY}/stdin", input) if input
      $memsh_status = Status.new(127)
      words = [input ? "keep" : "inherit", out, err, File.absolute_path(chdir), argv.size, *argv, *env]
      $memsh_status = Status.new(call(argv.first, "run", *words))
      %w[stdout stderr].map { File.read("${GATEWAY}/#{_1}") }
    end

    def route(target)
      case target
      when :out, 1, STDOUT then "stdout"
      when :err, 2, STDERR then "stderr"
      when [:child, :out] then "merge"
      when File::NULL then "drop"
      else raise NotImplementedError, "cannot redirect to #{target.inspect}; use the shell's redirection"
      end
    end

    def system(*args, exception: false, out: :out, err: :err, chdir: ".")
      run(args, out: route(out), err: route(err), chdir:)
      raise "Command failed with #{$?}: #{args.first}" if exception && !$?.success?
      $?.exitstatus == 127 ? nil : $?.success?
    rescue SystemCallError
      raise if exception
    end

    def \`(command) = run([command], out: "keep").first

    def popen(command, mode = "r", err: :err, chdir: ".")
      raise NotImplementedError, "popen supports only reading; see Open3.capture2" unless mode.start_with?("r") && !mode.include?("+")
      output = StringIO.new(run([command], out: "keep", err: route(err), chdir:).first)
      block_given? ? yield(output) : output
    end
  end
end

module Open3
  { capture2: "stderr", capture2e: "merge", capture3: "keep" }.each do |name, err|
    define_method(name) do |*args, stdin_data: "", chdir: "."|
      [*Memsh.run(args, input: stdin_data, out: "keep", err:, chdir:).first(err == "keep" ? 2 : 1), $?]
    end
    module_function name
  end
end
`;

export const SOURCES = { "start.rb": START, "memsh.rb": LIBRARY };
