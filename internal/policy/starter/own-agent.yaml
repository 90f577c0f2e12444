# For one person and their own agent: Claude Code with "portal hook claude-code", or the filesystem server behind
# "portal mcp-proxy". Reads run freely, and you approve the rest, with no role to set up.
#
# "requester" is the person a call is made for. Tie the agent's key to the address that you sign in with:
#
#   portal keys create my-agent --for you@example.com
#
# Approve in the browser or in Slack. No rule here lists the channel "api", so a personal token of yours cannot decide
# on these calls, even if the agent finds one. To use "portal approvals approve", give a rule channels: [web, slack, api].
#
# The first rule that matches wins.
name: own-agent

# Web requests and any tool that no rule names are asked about.
default:
  require: [{role: requester}]
  decide_within: 30m
  use_within: 15m # time for the agent to come back and retry

rules:
  # This goes by the path as the agent wrote it. It does not see through a link, or into a directory being searched.
  - name: secret-files
    tool: [Read, Grep, read_file, read_text_file, read_media_file, read_multiple_files]
    when: >-
      (arguments.?paths.orValue([]) +
      [arguments.?file_path.orValue(""), arguments.?path.orValue(""), arguments.?glob.orValue("")]).exists(path,
      path.matches(r"(?i)(^|[/\\])\.(env|ssh|aws|gnupg|netrc|npmrc)|\.(env|pem|key)\b"))
    title: '"Read a file that may hold secrets"'
    reason_code: SECRET_FILE
    risk: high
    decide_within: 30m
    use_within: 15m

  - name: reads
    tool: [Read, Glob, Grep, LS, NotebookRead, BashOutput, TaskOutput, ToolSearch]
    effect: allow

  - name: filesystem-reads
    tool:
      - read_file
      - read_text_file
      - read_media_file
      - read_multiple_files
      - list_directory
      - list_directory_with_sizes
      - list_allowed_directories
      - directory_tree
      - search_files
      - get_file_info
    effect: allow

  # These change only the conversation. A subagent's own calls come through the hook.
  - name: planning
    tool: [TodoWrite, TaskCreate, TaskGet, TaskList, TaskUpdate, AskUserQuestion, EnterPlanMode, ExitPlanMode, Task, Agent]
    effect: allow

  # Whole commands only: a prefix such as "git status" would also match "git status; rm -rf ~".
  - name: harmless-commands
    tool: Bash
    when: arguments.command in ["pwd", "ls", "ls -la", "git status", "git diff", "git diff --staged", "git log --oneline", "git branch"]
    effect: allow

  - name: commands
    tool: [Bash, PowerShell]
    title: '"Run " + arguments.command'
    reason_code: SHELL_COMMAND
    risk: high
    decide_within: 30m
    use_within: 15m

  - name: edits
    tool: [Write, Edit, MultiEdit, write_file, edit_file]
    title: '"Change " + (tool.endsWith("_file") ? arguments.path : arguments.file_path)'
    reason_code: FILE_CHANGE
    decide_within: 30m
    use_within: 15m
