### Simplified Chinese, written by a language model. en.ftl has the limits on width.

## The name of this language, in itself.

language-name = 简体中文

## Kinds of game, as tabs and titles.

mode-classic = 经典
mode-three = 3x3
mode-five = 5x5
mode-six = 6x6
mode-retro = 复古
mode-step = 单步
mode-daily = 每日
mode-race = 限时赛
mode-rating = 等级分
mode-bot = 机器人

## Directions.

direction-up = 上
direction-down = 下
direction-left = 左
direction-right = 右

## Each kind of game in a sentence.

rules-classic = 你熟悉的 4×4 玩法。
rules-three = 只有九格，一局很短，一步也不能错。
rules-five = 空间更大，能合出大得多的方块。
rules-six = 空间大到几乎玩不完。
rules-retro = 4 出现得更多，合并得分减半。
rules-step = 方块每次只走一格，新方块会越来越大。
rules-daily = 只有一次机会，所有人出块顺序相同，UTC 零点截止。
rules-race = 限时 3 分钟，所有人出块顺序相同，得分最高者获胜。

## Figures and short phrases.

moves = { $count } 步
players = { $count } 名玩家
place-of = 第{ $rank }名/共{ $total }人
rank-of = { $rank }/{ $total }
move-of = 第 { $number }/{ $total } 步
mode-of-bot = { $mode }（机器人）
header-playing = { $count } 人在玩
header-watching = { $count } 人观战
deleted-player = 已删除的玩家
house-bot-short = { $level }电脑
strip-score = 得分 { $score }
strip-rival = 对手 { $score }
rival-blocked = { $score } 已满盘
rival-stopped = { $score } 已完赛
rival-resigned = { $score } 已认输
wins = { $count } 胜
length-minutes = { $count } 分钟
length-seconds = { $count } 秒
format-goal = 先到 { $tile }
format-no-goal = 比得分
round-of = 第 { $number }/{ $count } 轮
rounds = { $count } 轮
points = { $count } 积分
weekday =
    { $number ->
        [1] 周一
        [2] 周二
        [3] 周三
        [4] 周四
        [5] 周五
        [6] 周六
       *[7] 周日
    }
weekday-and-time = { $day } { $when }
event-daily = 每天
event-weekly = 每周
event-on = 进行中
event-in = { $minutes } 分钟后
league-from = { $day } 起
league-until = 截至 { $day }
days = { $count } 天
split-first = { $tile } 用时 { $clock }
top-all-time = 总排行
top-week = 本周排行
top-day = 今日排行
blunders = { $count } 次严重失误
mistakes = { $count } 次失误
inaccuracies = { $count } 步欠佳
review-accuracy = 准确度 { $percent }
review-turning-point = 转折点
review-before = 走之前
review-played = 实战 { $move }
review-better = 更佳 { $move }
review-line = 更佳：{ $moves }
review-played-text = 实战：向{ $move }。
review-move = 第 { $number } 步
review-new-tile = 新出现的 { $tile }
puzzle-rating = 等级分 { $rating }

## Values in narrow columns.

hours-and-minutes = { $hours }小时{ $minutes }分
house-bot = 电脑对手
level-novice = 新手
level-casual = 业余
level-steady = 稳健
level-skilled = 熟练
level-expert = 专家
level-master = 大师
level-elite = 顶尖
lobby-host = 房主
legend-playing = ● 游戏中
in-progress = 进行中
daily-not-played = 未参加
daily-started = 进行中
daily-played = 已完成
not-yet = 暂无
period-all-time = 总榜
period-week = 本周
period-day = 今日
to-tile = 到 { $tile }
own-mark = ← 你
challenges-quick-match = 快速匹配
challenges-attempted = 已挑战
standings-challenger = 挑战者
standings-resigned = 认输
outcome-called-off = 已取消
outcome-void = 无效
lobby-ready = ● 已准备
league-evening = 最近一晚
league-month = 本月
league-last-month = 上月
more-below = ↓ 更多
too-small-short = 窗口太小
grade-best = 最佳
grade-good = 不错
grade-inaccuracy = 欠佳
grade-mistake = 失误
grade-blunder = 严重失误

## Labels above figures and columns.

label-score = 得分
label-best = 最高分
label-moves = 步数
label-ends-in = 剩余
label-mode = 模式
label-final = 最终分
label-time = 时间
label-place = 名次
label-player = 玩家
label-tile = 方块
label-game = 模式
label-games = 局数
label-mean = 平均分
label-rating = 等级分
label-puzzles = 解题分
label-puzzle = 难度
label-races = 场数
label-streak = 连续
label-reached = 达成率
label-id = 编号
label-to-beat = 目标分
label-room = 房间
label-code = 比赛码
label-note = 备注
label-points = 积分
label-wins = 胜场
label-when = 时间
label-format = 赛制

## Longer labels.

label-started = 开始（UTC）
label-accuracy = 准确度
label-fastest = 最快
label-races-won = 比赛胜场
label-your-wins = 你赢过对方

## What a key does, after its name in the footer.

key-move = 移动
key-choose = 选择
key-new = 新局
key-top = 排行
key-review = 复盘
key-replay = 回放
key-copy = 复制
key-copy-command = 复制命令
key-share = 分享
key-menu = 菜单
key-help = 帮助
key-quit = 退出
key-back = 返回
key-yes = 是
key-no = 否
key-done = 确定
key-cancel = 取消
key-open = 打开
key-change = 更改
key-play = 开始
key-run = 挑战
key-watch = 观战
key-view = 查看
key-mode = 模式
key-scroll = 滚动
key-bots = 机器人
key-period = 周榜/总榜
key-friends = 好友
key-fastest = 最快
key-scores = 得分
key-earlier = 前一天
key-later = 后一天
key-smaller = 较小的方块
key-larger = 较大的方块
key-profile = 个人资料
key-follow = 关注
key-unfollow = 取消关注
key-news = 动态
key-ready = 准备
key-rematch = 再战
key-race-again = 再比一场
key-good-game = 打得好
key-own-game = 回到单人局
key-invite = 邀请比赛
key-begin = 开始
key-remove = 移出
key-lock = 锁定
key-unlock = 解锁
key-league = 积分榜
key-next-round = 下一轮
key-span = 时段
key-join = 加入
key-join-next = 参加下一场
key-only-watch = 只观战
key-unblock = 取消屏蔽
key-block = 屏蔽
key-leave = 退场
key-finish = 提前完赛
key-resign = 认输
key-more-races = 更多比赛
key-undo = 撤销
key-hint = 提示
key-blunders = 拦截失误
key-hints-on = 常开提示
key-pause = 播放/暂停
key-step = 逐步
key-speed = 速度
key-seek = 跳转
key-retry = 重走这步
key-mistakes = 找失误
key-summary = 总结
key-moment = 查看
key-boards = 切换棋盘
key-next = 下一题
key-compare = 比较
key-before = 原局面
key-play-again = 再来一局

## What a key does, on a card or after a game.

key-take-back = 在这里继续
key-ask-coach = 请教练复盘
key-copy-result = 复制成绩，分享给朋友
key-next-daily = 开始今天的挑战

## Titles in the header.

title-menu = 菜单
title-modes = 模式
title-settings = 设置
title-help = 帮助
title-share = 每日成绩
title-share-game = 分享
title-link = 关联设备
title-name = 昵称
title-daily = 每日 { $day }
title-practice = 练习
title-race-friends = 好友房间
title-room = 房间 { $room }
title-league = { $room } 积分榜
title-challenge = 挑战 { $code }
title-challenges = 往期比赛
title-standings = 比赛结果 · { $code }
title-leaderboard = 排行榜
title-leaderboard-of-bots = 机器人排行榜
title-fastest = 最快纪录
title-among-friends = { $title } · 好友
title-profile = { $name } 的个人资料
title-friends = 好友
title-news = 动态
title-my-games = 我的战绩
title-watch = 观战
title-watching = 观战 { $name }
title-watching-room = 观看比赛 { $room }
title-watching-bot = 观战 { $name } 的机器人
title-replay = { $name } 的回放
title-review = 复盘
title-review-of = 复盘：{ $name }，{ $score } 分
title-puzzles = 解题
title-puzzle = 第 { $number } 题 · { $mode }

## The menu's groups and entries, and the settings and their values.

menu-play = 游戏
menu-compete = 对战
menu-you = 我的
menu-modes = 选择模式
menu-daily = 每日挑战
menu-practice = 自由练习
menu-puzzles = 解题
menu-race = 限时赛
menu-quick-match = 快速匹配
menu-room = 好友房间
menu-challenges = 往期比赛
menu-league = 积分榜
menu-events = 活动
menu-watch = 观战
menu-leaderboard = 排行榜
menu-profile = 个人资料
menu-my-games = 我的战绩
menu-settings = 设置
setting-name = 昵称
setting-language = 语言
setting-theme = 主题
setting-colours = 色彩
setting-animation = 动画
setting-mouse = 鼠标
setting-keys = 键盘
setting-ascii = ASCII
setting-offers = 比赛邀请
setting-privacy = 隐私
setting-link = 关联设备
value-auto = 自动
value-on = 开
value-off = 关
value-dark = 深色
value-light = 浅色
value-colour-blind = 色盲友好
value-true-colour = 真彩色
value-indexed = 256 色
value-sixteen = 16 色
value-no-colour = 黑白
value-public = 公开
value-private = 私密

## What each entry and setting is for.

about-modes = 经典、3x3、5x5、6x6、复古、单步
about-daily = 所有人出块顺序相同，每天一次机会
about-practice = 不计排名，可以撤销、看提示
about-puzzles = 找出唯一正确的一步
about-race = 快速匹配、好友房间或往期比赛
about-quick-match = 排位赛，等待时可以继续玩
about-room = 创建房间，邀请朋友一起比
about-challenges = 重跑往期比赛，挑战当时的成绩
about-league = 一个房间各场比赛的累计积分
about-watch = 看别人正在玩的对局
about-leaderboard = 得分、用时、等级分和往期每日挑战
about-profile = 等级分、纪录、好友和动态
about-my-games = 回放和复盘
about-name = 别人看到的名字
about-link = 在另一台电脑上用同一个账号
about-settings = 昵称、语言（Language）、主题和隐私
about-language = Language：设为自动时，跟随系统
about-theme = 设为自动时，跟随终端的背景色
about-colours = 方块颜色不对时，改选较少的色数
about-animation = 方块滑动、合并和出现的效果
about-mouse = 拖动或点棋盘边缘来移动，点击来选择
about-keys = QWERTY 用 wasd，AZERTY 用 zqsd
about-ascii = 不用色块、框线和箭头，避免错位
about-offers = 有人找对手时，在棋盘下方提醒你
about-public = 别人可以观看你的对局
about-private = 别人不能观看你的对局

## Labels of a result's figures.

result-score = 得分
result-rank = 排名
result-tile = 方块
result-moves = 步数
result-time = 用时

## Lines that must fit the narrowest terminal.

result-over = 游戏结束
result-won = 游戏结束，你赢了！
result-day-ended = 当天的挑战已截止
result-short = 游戏结束 · { $score }
result-rank-short = 排名 { $rank }/{ $total }
win-title = 2048！你赢了！
win-short = 按任意键继续。
welcome-shortest = 按 m 改昵称
guest-note-short = 游客 · 按 ? 看通行证
modes-note = 每种模式各存一局。
my-games-removed = { $id } 已移除
lobby-runners = 选手 · { $count }/{ $limit }
lobby-runners-locked = 选手 · { $count } 人，已锁定
house-bot-of-level = 电脑对手（{ $level }）
offer-shortest = x 对战 { $name }
offer-waiting-shortest = 等待中 · x 取消
race-blocked-short = 你已无路可走。
race-at-goal-short = 用时 { $clock }。
race-absent-short = 你没有起步。
race-goal-short = 先到 { $tile } 者胜。
round-starts-short = 第 { $count } 轮：{ $clock }
round-last-short = 活动结束了。
event-line-short = 活动：{ $when }
league-empty = 还没有计分的比赛。
race-unnamed = 一场比赛
watch-joins-next-short = 你将参加下一场。
race-won-short = 已稳赢，按 f 完赛。
race-resigned-short = 你已认输。
daily-line-short = o 每日挑战：{ $state }
news-waiting = 有新动态，见个人资料
own-place = 你排在{ $place }。
rating-chart = 等级分 { $low } 至 { $high }
progress-chart = 得分，最高 { $score }
accuracy-chart = 准确度，从 { $first } 到 { $last }
standings-rating = 等级分 { $before } → { $after }（{ $change }）
standings-won = 你赢了！
standings-place = 你的成绩：{ $place }
standings-winner = { $name } 获胜。
standings-nobody = 无人得分。
reason-short = 本场不计胜负。
standings-winner-gone = 冠军已不在榜上。
standings-would-place = 相当于{ $place }。
standings-void = 本场比赛无效。
standings-called-off = 比赛已取消。
standings-pending = 正在等待结果。
standings-tie = 同分时，先达到者胜。
coach-thinking = 教练正在思考。
review-cancelled = 已取消复盘。
review-verdict = 第 { $number } 步：{ $grade }
puzzle-question = 找出唯一正确的一步。
puzzle-right = 答对了！
puzzle-wrong = 答错了，应向{ $direction }。

## Lines in the panel beside the board.

result-best = 刷新了你的纪录！
result-not-best = 按你的最高分 { $best } 排名。
result-unranked = 本局不计排名。
win-text =
    得分 { $score }，再接再厉。
    按任意键继续。
daily-streak =
    { $streak ->
        [0] 走一步，开始累积连续天数。
       *[other] 连续 { $streak } 天
    }
daily-next = 连续 { $streak } 天 · 距下一局 { $time }
top-empty = 走一步，你就是第一名。
split-to-beat = { $tile } 的个人最快：{ $clock }
split-faster = { $tile } 用时 { $clock } · 快 { $gap }
split-slower = { $tile } 用时 { $clock } · 慢 { $gap }
daily-line-unplayed = 今天的每日挑战还没玩
daily-line-started = 每日挑战进行中：{ $score }
daily-line-played = 每日：{ $score } · 第 { $rank }/{ $total }
event-line = { $room }：{ $when }
news-lead-short = { $name } 夺走了第一名。
news-friend-short = { $name } 超过了你。
news-ghost-short = { $name } 超过了你的成绩。
news-top-ten-short = 你降到了第 { $rank } 名。
news-daily-short = 上次每日挑战：{ $rank }/{ $total }
news-race-short = 上场比赛：{ $rank }/{ $total }
name-and-more = { $name } 和另外 { $count } 人
race-against = 你与 { $name } 的比赛
race-in-room = { $room } 房间的比赛
news-race-uncounted-short = 上一场比赛不计胜负。
hint-best = 最佳走法：向{ $direction }
review-chart-order = 局势走向
review-chart-chance = 合出下一个方块的概率
practice-stopped = 这是严重失误。
replay-playing = 播放中 · { $speed }×
replay-paused = 已暂停 · { $speed }×
replay-ended = 播放完毕
welcome-short = 你是 { $name }，按 m 改名
offer-short = 按 x 与 { $name } 比赛。
offer-waiting-short = 正在等待对手。按 x 取消。

## Cards over the board: a title, and then its lines.

ask-new-game = 开始新的一局？
ask-new-game-text = 当前这局将就此结束。
ask-leave-race = 退出比赛？
ask-leave-race-text = 计时不会停止。
ask-resign = 要认输吗？
ask-resign-text =
    你会排在所有
    没有认输的人之后。
ask-resign-rated =
    本场记为失败，
    你的等级分会下降。
ask-resign-early =
    对手已经走过就算输，
    否则记为你取消比赛。
ask-resign-unstarted =
    你还一步未走，
    比赛将被取消。
ask-resign-void = 本场反正不计胜负。
ask-finish = 现在就完赛？
ask-finish-text = 成绩记为 { $score } 分。
ask-race = 与 { $name } 比赛？
ask-race-rated =
    这是排位赛。
    你的单人局会保留。
ask-race-unrated =
    本场不计等级分。
    你的单人局会保留。
ask-daily = 打开今天的每日挑战？
ask-daily-text =
    每天只有一次机会。
    当前这局会保留。
ask-race-again = 再比一场？
ask-stop-waiting = 不再等待对手？
ask-good-game = 对大家说“打得好”？
ask-invite = 邀请对方比赛？
ask-begin = 现在开赛？
ask-event = 参加活动？
ask-event-text =
    房间是
    { $room }，
    你的对局会保留。
ask-format = 更改赛制？
ask-format-text =
    今晚余下各轮
    都会照此进行。
ask-begin-early =
    之后才来的人
    将错过本轮。
countdown-score = 得分最高者获胜。
ask-brushed-text =
    你刚才在连续按键，
    请确认不是误触。
ask-remove = 移出这位选手？
ask-remove-text =
    { $name }
    将不能再进入本轮系列赛。
ask-azerty = 使用 AZERTY 键盘？
ask-azerty-text =
    用 Z Q S D 移动，
    用 Ctrl-C 退出。
taken-title = 已在别处打开
taken-text =
    这局游戏正在
    另一个终端里进行。
countdown-title = { $seconds } 秒后开始
countdown-text =
    { $mode }，限时 { $length }，
    所有人出块顺序相同，
    { $winner }
watch-sealed = 暂不公开
watch-sealed-text =
    { $name }
    正在玩今天的每日挑战。
watch-private = 私密对局
watch-private-text =
    { $name }
    已关闭观战。

## Notices above the footer, and lines of pages.

welcome = 你的昵称是 { $name }，按 m 可以修改。
welcome-guest = 你是游客 { $name }。按 ? 查看通行证，按 m 改昵称。
guest-note = 你是游客，按 ? 查看通行证。
server-restarts = 服务器将在比赛结束后重启，你的对局会保留。
server-restarts-short = 即将重启
announcement = 管理员：{ $text }
banner-more = ? 更多
with-reason =
    { $text }
    原因：{ $reason }
contact = 联系方式：{ $contact }
waiting = 请稍候，按 Ctrl-C 退出。
loading = 正在加载…
other-script = 这个键在这里无效。请用方向键，或关闭输入法。
too-small = 终端太小，至少需要 { $size }。
copied = 已复制（需要终端支持）。
copied-and-selectable = 已复制（需要终端支持）。10 秒内可以拖动选中。
no-undo = 本局计入排名。想撤销或看提示，请按 m 进入练习。
ended-elsewhere = 那一局已在另一个终端结束，这是新的一局。
game-removed = 管理员已将本局移出排行榜。
daily-already-played = 你已完成今天的挑战，下一局在 UTC 零点开始。
daily-one-attempt = 每日挑战只有一次机会。按 m 选择其他玩法。
daily-unfinished = 本局结束后才能复制成绩。
practice-note = 练习不计排名。按 i 看提示，按 e 常开提示，按 b 拦截严重失误。
accuracy-trend = { $mode }的准确度：{ $trend }
practice-stops-off = 教练不再拦截严重失误。
practice-stops-on = 教练会拦下严重失误。
practice-hints-off = 提示已关闭。
practice-hints-on = 提示已常开。
practice-insist = 再按一次 { $move } 仍可这样走。
hint-scale = 数字是每种走法之后合出 { $goal } 的概率。
review-no-moves = 这局一步也没走，无从复盘。
review-no-better = 教练找不到更好的走法。
review-story = 全局 { $moves } 步，最大方块 { $tile }。
review-peak = 合出 { $goal } 的概率在第 { $number } 步最高，为 { $percent }%。
review-no-moments = 这局没有代价很大的走法。
review-fell = 合出 { $goal } 的概率从 { $before }% 降到 { $after }%。
review-chance = 合出 { $goal } 的概率为 { $percent }%。
luck-ended = 运气不好：新的 { $tile } 出现后无路可走。
luck-forced = 运气不好：新的 { $tile } 把 { $largest } 逼出了角落。
luck-corner = 运气不好：新的 { $tile } 占了 { $largest } 旁边的角落。
luck-in-the-way = 运气不好：新的 { $tile } 出现在了碍事的位置。
why-close = 这步与最佳走法相差无几。
why-worse = 这步之后局势较差。
why-ends = 无论出现什么方块，游戏都会结束。
why-tiles-end = 新方块有 { $times }/{ $of } 的概率让游戏结束。
why-risk = 即使走得最稳，也有 { $percent }% 的概率在 { $moves } 步内结束。
why-corner = 这步把 { $tile } 移出了角落。
why-forced = 新方块有 { $times }/{ $of } 的概率把 { $tile } 逼出角落。
why-forced-surely = 下一步只能把 { $tile } 移出角落。
why-merge = 这步错过了合并两个 { $tile } 的机会。
why-line-up = 这步没有把两个 { $tile } 排成一线以便合并。
why-misses-corner = 本可以把 { $tile } 送到角落。
why-separates = 这步之后 { $tile } 和 { $larger } 不相邻。
why-home-row = 这步在 { $tile } 所在的那条边留下了空格。
why-traps = 这步把一个 { $tile } 困在了大方块之间。
why-wedges = 这步把一个 { $tile } 夹在了 { $one } 和 { $other } 之间。
why-crowds = 这步只留下 { $count } 个空格，最佳走法有 { $better } 个。
puzzle-own = 出自你自己的对局。
puzzle-own-played = 你在那局的第 { $number } 步选择了向{ $direction }。
puzzle-coachs = 出自模拟玩家的对局。
puzzle-missed = 这题你之前答错过，不再计分。
puzzle-illegal = 这里无法向{ $direction }移动。
puzzle-only-move = 其他走法都是失误。试走一下即可看到原因。
puzzle-after = 向{ $direction }之后的棋盘。
race-is-running = 比赛仍在计时，按 Esc 返回。
race-blocked = 你已无路可走，得分 { $score }，目前{ $place }。
race-at-goal = 你用 { $clock } 合出了 { $tile }，目前{ $place }。
race-absent = 你在第一分钟内没有移动，本场不再等你。
round-starts = 第 { $number }/{ $count } 轮将在 { $clock } 后开始，在场的人都参加。
round-next = 第 { $number }/{ $count } 轮将在 { $clock } 后开始，留在这里即可参加。
round-next-if-asked = 第 { $number }/{ $count } 轮将在 { $clock } 后开始，按 r 参加。
round-next-behind = 第 { $number }/{ $count } 轮将在 { $clock } 后开始，届时会自动带你过去。
round-waits = 第 { $number }/{ $count } 轮正在等第一位选手。
round-won = 活动结束了，{ $name } 是今晚的冠军。
lobby-event-gone = 活动已不再进行，这里现在是普通的等候室。
watch-some-private = 有 { $count } 位选手不公开，比赛结束前的名次不含他们。
round-last = 活动结束了，按 e 查看今晚的积分榜。
event-next = 下次活动：{ $when }。只有活动的各轮计入积分榜。
lobby-format-changed = 赛制已改为：{ $format }。
lobby-format-kept = 这个房间已定好赛制，只有房主可以更改。
league-hint = 输入一个比过赛的房间名。
league-only-rounds = 只有这个房间活动的各轮计分。
league-rule =
    每场第一名得 100 积分，最后一名得 10 积分，中间的名次等距递减。
    只计有得分的选手；只有一人得分时，得 10 积分。
watch-nobody = 这个房间里还没有人，比赛开始后会在这里显示。
watch-how-to-join = 参加方式：
watch-next-event = 下次活动：{ $event }
watch-evening = 当晚积分榜
race-cut = 服务中断过，本场不计胜负。可以继续玩，或按 r 退出比赛。
race-won = 没人能追上你了。可以继续刷分，或按 f 提前完赛。
race-resigned = 你在 { $score } 分时认输，目前{ $place }。
race-rated-against = 排位赛，对手是 { $name } · { $rating }
good-game-from = { $name } 说：“打得好！”
good-game-from-many = { $name } 和另外 { $count } 人说：“打得好！”
offer-to-anyone = { $name }（{ $rating }）想比一场。按 x 答复，本局会保留。
offer-invitation = { $name }（{ $rating }）邀请你比一场，按 x 答复。
offer-looking = 正在寻找对手，最多 10 秒。可以继续玩，或按 x 取消。
offer-waiting-for = 等待 { $name } 接受。可以继续玩，或按 x 取消。
offer-unanswered = 这次没能和 { $name } 比赛。
offer-closed = 已停止寻找对手。
race-already-run = 你已参加过这场比赛，每人只有一次机会。按 r 查看更多。
reason-absent = { $name } 开赛 { $seconds } 秒仍一步未走，本场不计胜负。
reason-left = 比赛还没真正开始，{ $name } 就退出了，本场不计胜负。
reason-not-started = 实际参赛的不足两人，本场不计胜负。
reason-outage = 比赛因服务中断而作废，不计胜负和等级分。
standings-nothing-to-share = 这里还没有可分享的成绩。
share-race-hint = 任何人都可以用同样的出块顺序，挑战这场比赛的成绩：
rematch-gathering = { $count } 人想再战一场，按 r 加入。
rematch-starting = 下一场 { $seconds } 秒后开始，按 r 加入。
rematch-started = 新的一场已经开始。按 r 观战，结束后参加下一场。
rematch-gathering-behind = 大家想再战一场。按 Esc 回到比赛结果，再按 r 加入。
rematch-started-behind = 新的一场已经开始。按 Esc 回到比赛结果，再按 r 观战。
lobby-invitation = 把这条命令发给朋友：
lobby-invitation-locked = 房间已锁定。解锁后，朋友可以用这条命令加入：
lobby-starting = 还在等 { $names }，最迟 { $seconds } 秒后开始。
lobby-opening = 比赛即将开始。
lobby-press-enter = 准备好了就按 Enter。
lobby-waiting-for-friend = 正在等朋友加入。
lobby-waiting-for = 正在等 { $names } 回来。
lobby-waiting-for-all = { $total } 人中已有 { $count } 人准备。全员准备好即开赛，房主也可直接开始。
lobby-host-may-begin = { $total } 人中已有 { $count } 人准备。按 b 直接开始，不等其他人。
lobby-host-may-begin-without = 还在等 { $names }。按 b 直接开始。
lobby-choose-first = 先用 ↑ 和 ↓ 选择一位选手，再按 r。
lobby-left-out = 比赛在你准备好之前开始了。本场结束后，你会进入下一场的等候室。
lobby-displaced = 你已不在这个等候室，按 Enter 重新加入。
room-question = 房间叫什么名字？
room-hint = 按 Enter 使用这个名字，也可以自己取，或输入朋友给你的房间名。
room-rule = 房间名只能用文字、数字或连字符，宽 1 到 20 格。
name-question = 想让别人怎么称呼你？
name-hint = 任何文字都行，不能有空格，宽 2 到 16 格，一个汉字占两格。
name-changed = 昵称已改为 { $name }。
leaderboard-empty = 这里还没有人上榜。
leaderboard-daily-only = 每日挑战只按天排名。
leaderboard-no-weeks = 这个榜不按周排名。
fastest-empty = 还没有人合出这个方块。
ratings-empty = 还没有人有正式等级分。大约需要十场快速匹配。
friends-hint = 目前只有你。在别人的名字上按 p，再按 f 即可关注。
friends-table-empty = 你和你的好友都还不在这个榜上。
profile-empty = 还没有玩过单人局。
now-following = 已关注 { $name }。在任何排行榜按 f 只看好友。
no-longer-following = 已取消关注 { $name }。
now-blocking = 已屏蔽 { $name }。在对方的个人资料里按 b 可以取消。
no-longer-blocking = 已取消屏蔽 { $name }。
news-lead = { $name } 夺走了你在{ $mode }模式的第一名。
news-friend = 好友 { $name } 在{ $mode }模式超过了你。
news-ghost = { $name } 挑战了{ $race }，超过了你的成绩。
news-top-ten = 你跌出了{ $mode }模式的前十，现在排在{ $place }。
news-slipped = 你在{ $mode }模式降到了{ $place }。
news-yesterday = 昨天的每日挑战，你是{ $place }。
news-daily = { $day } 的每日挑战，你是{ $place }。
news-race = 在{ $race }中，你是{ $place }。
news-race-called-off = 实际参赛的不足两人，{ $race }已取消。
news-race-void = { $race }因服务中断而作废，不计胜负。
news-removed = 管理员已将你的对局 { $id }（{ $score } 分）移出排行榜。
news-restored = 管理员已将你的对局 { $id }（{ $score } 分）放回排行榜。
news-renamed = 管理员修改了你的昵称。
news-key-added = 管理员为你的账号添加了新密钥。
my-games-empty = 还没有战绩。走一步，对局就会出现在这里。
watch-left = { $name } 已离开。留在这里，对方回来时就能接着看。
watch-blocked = 已无路可走，比赛结束后会显示名次。
watch-at-goal = 已合出目标方块，比赛结束后会显示名次。
watch-lobby = 比赛开始后会在这里显示。
watch-joins-next = 本场已经开始。结束后，你会进入下一场的等候室。
watch-leader = 正在观看 { $name } 的棋盘。
watch-rematch = { $count } 人在等下一场。开始后会在这里显示。
watch-all-private = 所有选手都设为不公开。结束后会在这里显示名次。
watch-over = 本局结束，下一局会显示在这里。
link-instruction = 请在 10 分钟内，在另一台电脑上运行：
link-commands = 用 keys、unlink 和 forget 命令管理已关联的密钥。
share-hint = 也可以直接在这里选中复制。退出后，它会留在终端上。
share-game-hint = 任何人都能在浏览器里打开这个链接，回放你的对局。
help-goal = 滑动方块，相同的会合并。合出 2048，再接再厉。
help-rules = { $mode }：{ $rules }
help-guest = 你是游客。这条命令就是你的通行证，请勿告诉别人：
help-account = 你的 SSH 密钥就是账号。下次用这条命令登录：
help-commands = 查看更多命令：

## What each key does, in help.

help-move = 移动；也可以用 { $letters }、hjkl 或小键盘
help-mouse = 在棋盘上拖动，或点一下棋盘的某条边，也能移动
help-new = 新开一局（每日挑战和限时赛除外）
help-top = 排行榜，带 ● 的对局可以观战
help-daily = 打开今天的每日挑战，或棋盘旁提示的活动
help-offer = 答复棋盘下方的比赛邀请
help-race = 比赛中：认输；稳赢之后提前完赛
help-profile = 查看列表中某人的个人资料，可关注、邀请或屏蔽
help-menu = 菜单：模式、每日挑战、限时赛、观战、个人资料、设置
help-practice = 练习时撤销、看提示；e 常开提示，b 拦截严重失误
help-redraw = 重绘屏幕
help-quit = 退出；进度会保存，但比赛不会暂停
help-review-step = 上一步、下一步
help-review-mistakes = 上一个、下一个关键时刻或失误
help-review-pages = 后退或前进整局的十分之一
help-review-boards = 下一个棋盘，例如更佳走法的下一步
help-review-retry = 查看所选时刻；在棋盘页则进入练习重走
help-review-replay = 回放这一局

## Paragraphs, which are wrapped.

challenges-empty = 还没有已结束的比赛。去菜单里比一场，它就会在这里等人挑战。
watch-empty = 现在没有可观战的对局，有人开局就会显示在这里。不妨先按 t 打开排行榜，再按 Enter 看回放。
friends-empty = 你还没有关注任何人。按 t 打开排行榜，在名字上按 p，再按 f。好友超过你时会有提示。
news-empty = 还没有动态。好友超过你、有人超过你的比赛成绩、你跌出前十，以及每日挑战的名次，都会显示在这里。
link-effect = 之后，那台电脑的 SSH 密钥也会以 { $name } 的身份登录。关联码只能用一次，请勿告诉别人。
help-review = 复盘会估计同等水平的玩家合出下一个方块的概率，并指出概率在哪里下降。
help-review-grades = 失误标为 ?，严重失误标为 ??。准确度从 0（乱按）到 100（与教练的走法相同）。
help-puzzle = 只有一种走法不是失误。你的第一步就是答案。
help-puzzle-compare = 作答后，查看每种走法的结果和问题所在
help-puzzle-before = 查看走之前的棋盘
help-puzzle-next = 下一题
help-puzzle-rating = 每题都有难度，首次作答会像比赛一样改变你的等级分。? 表示作答次数还少。答错的题改天会再出现。
habit-corner = { $percent }% 的步数里最大方块不在角落，稳健的玩法不到 10%。选定一个角落，别让它离开。
habit-lost-corner = 最大方块在第 { $number } 步离开角落，再也没有回去。一旦滑出，先把它送回去再继续合并。
habit-home-row = { $percent }% 的步数里大方块所在的那条边有空格，稳健的玩法不到 10%。把这一排填满，它就不会滑动。
habit-apart = { $percent }% 的步数里最大的两个方块不相邻，稳健的玩法不到 10%。把次大的方块建在最大的旁边。
habit-haste = 用时不到 { $seconds } 秒的走法有 { $quick }% 是失误，较慢的只有 { $slow }%。放慢一点，棋盘拥挤时尤其如此。
habit-tidy = { $percent }% 的步数里最大方块都在角落。请保持。

## The daily's text to share.

share-title = ssh2048 每日挑战 { $day }
share-score = 得分 { $score }
share-score-and-rank = 得分 { $score } · 排名 { $rank }/{ $total }
share-tile = 最大方块 { $tile }
share-tile-and-streak = 最大方块 { $tile } · 连续 { $streak } 天

## What is printed before and after a session.

guest-pass-note = 你正以游客身份游玩。走过一步之后，用这条命令就能回来：
members-only = { $site } 仅对会员开放。
members-revoked = 管理员已取消你的会员资格。
members-games-kept = 你的对局仍会保留。`export` 可导出副本，`forget` 可将其删除。
members-no-key = 如果你加入时没有使用密钥，请用当时给你的那条命令。
members-how-to-join = 如需加入，请先索取邀请码，再填入这条命令运行：
terminal-missing = 这个命令需要终端，请加上 -t：
terminal-dumb = 这个终端（TERM=dumb）无法显示该界面，请试试 TERM=xterm。
terminal-without =
    `{ $ssh } plain` 可以用纯文本玩。
    `{ $ssh } help` 列出不需要终端的命令。
farewell = { $name }，感谢游玩。
farewell-with-summary = { $name }，感谢游玩。{ $summary }
farewell-score = { $mode }模式得分 { $score }。
farewell-score-and-rank = { $mode }模式得分 { $score }，排名 { $rank }/{ $total }。
farewell-race = 比赛得分 { $score }。{ $verdict }
farewell-racing = 得分 { $score }，比赛仍在计时。
farewell-before-result = 比赛得分 { $score }，结果会出现在你的动态里。
farewell-before-start = 你的比赛还没有开始。
farewell-kept = 进度已保存。
link-to-replay = 回放：{ $link }
link-to-results = 比赛结果：{ $link }
farewell-lost = 抱歉，保存失败，你最后几步丢失了。
farewell-at-risk = 服务器暂时无法保存，你最后几步还没有存好。
farewell-come-back = 下次用这条命令登录：  { $command }
stop-quit = 已中断。
stop-connection-lost = 连接已断开。
stop-stalled = 你的客户端一直没有读取数据，连接已关闭。
stop-flooded = 积压的输入太多（超过 { $limit } KiB），连接已关闭。请放慢发送速度。
stop-idle = 你有一段时间没有操作，连接已关闭。
stop-shutdown = 服务器正在关闭，请稍后再来。
stop-kicked = 管理员结束了本次会话。
stop-banned = 你已被本服务器封禁，解封时间另行通知。
stop-banned-until = 你已被本服务器封禁，到 { $time }（UTC）为止。
stop-not-member =
    本站仅对会员开放，而你目前不是会员。你的对局仍会保留。
    重新连接即可查看如何加入。
stop-forgotten = 该玩家已被删除。
stop-linked = 该玩家已并入另一个账号，重新连接即可使用那个账号。
stop-unlinked = 该密钥或通行证已与玩家解除关联。
stop-rolled-back = 数据库回退到了较早的状态。请重新连接，从保存的进度继续。
stop-unsaved = 抱歉，你最后几步没能保存。请重新连接后继续。

## Refusals. Each names the cause and the cure.

guest-rsa-key = { $bits } 位的 RSA 密钥不能在这里登录，所以你是游客。请试试 `ssh-keygen -t ed25519`。
guest-dsa-key = DSA 密钥不能在这里登录，所以你是游客。请试试 `ssh-keygen -t ed25519`。
guest-unknown-key = 这种密钥不能在这里登录，所以你是游客。请试试 `ssh-keygen -t ed25519`。
error-server-full = 服务器已满，请过几分钟再试。
error-address-full = 来自你这个地址的连接太多，请关掉一个再试。
error-too-many-logins = 你这个地址登录太频繁，请过一分钟再试。
error-too-many-new-players = 来自你这个地址的新玩家太多，请过几分钟再试。
error-too-many-hints = 你这个地址请求提示太频繁，请稍后再试。
error-too-many-changes = 修改太频繁，请稍后再试。
error-too-many-replays = 正在回放的长对局太多，请过几分钟再试。
error-too-many-games = 开新局太频繁，请稍后再试。
error-too-many-games-from-address = 来自你的地址的新对局太多了，请稍后再试。
error-coach-busy = 教练正忙，请稍后再试。
error-own-ranked-board = 这是你正在玩的棋盘。这局计入排名，不提供提示，结束后可以复盘。
error-unavailable = 服务器连不上数据库，请稍后再试。
error-busy = 服务器现在太忙，请稍后再试。
error-paused = 服务器暂时无法保存，游戏已暂停。
error-draining = 服务器即将重启，不再开始新的比赛。请稍后再试。
error-newer-game = 那一局需要更新版本的服务器。对局仍在，请稍后再试。
error-damaged-game = 那一局的记录已损坏，无法显示。其他对局不受影响。
error-damaged = 服务器保存的部分数据已损坏，无法读取。请告诉管理员。
error-rejected = 数据库拒绝了这次修改，一切保持原样。请告诉管理员。
error-player-gone = 有玩家刚被合并或删除，因此未做任何更改。请重新连接。
error-unknown-pass = 这里没有这张通行证。请检查一下，或用 guest 登录重新开始。
error-members-only = 本站仅对会员开放，这里不显示玩家和对局。
error-name-space = 昵称不能有空格，可以改用 - 或 _。
error-name-short = 太短了。昵称的宽度应为 { $min } 到 { $max } 格。
error-name-long = 太长了。昵称的宽度应为 { $min } 到 { $max } 格。
error-name-reserved = 昵称不能以 guest-、id: 或 - 开头，请换个开头。
error-name-taken = 这个昵称已被占用，或与别人的太像，请换一个。
error-name-held = 这个昵称不久前有人用过，会为对方保留 30 天。请换一个。
error-name-blocked = 本服务器不允许使用这个昵称，请换一个。
error-name-retired = 管理员已收回这个昵称，请换一个。
error-name-staff = 这个昵称为本站工作人员保留，请换一个。
error-name-locked = 你的昵称由管理员指定，只有管理员能修改。
error-word-blocked = { $word } 含有 `blocked_names` 中的禁用词，请换个说法。
error-text-control = 不能使用控制字符，请用文字、数字或符号。
error-text-direction = 不能使用改变文字方向的字符，请去掉。
error-text-invisible = 不能使用不可见字符（{ $code }），请去掉。
error-text-unreliable = { $code } 在不同终端上显示不一致，请去掉。
error-text-marks = 组合符号太多，每个字母最多 { $limit } 个。
error-text-long = 长度超过了 { $limit } 格（一个汉字占两格），请缩短一些。
error-unknown-player = 没有叫这个名字的玩家，请对照排行榜检查拼写。
error-unknown-game = 没有这个编号的对局，请对照对局列表检查编号。
error-not-playing = { $name } 现在没在玩，请等对方开局后再试。
error-private = { $name } 已关闭观战，对局结束后才能回放。
error-daily-hidden = 今天的每日挑战要到 UTC 零点才公开，请到时再来。
error-unfinished = 那一局还在进行，请等它结束后再试。
error-puzzle-answered = 你已在另一个终端答过这题，这次不计。
error-contested = 你的对局正在别处打开，请再试一次。
error-taken = 这局游戏已在另一个终端打开。
error-room-full = 房间已满，一场最多 { $limit } 人。请换个房间名。
error-race-started = 比赛已经开始了。
error-room-locked = 房主已锁定这个房间。请房主解锁，或换一个房间名。
error-room-hidden = 管理员已关闭这个房间，请换一个名字。
error-removed-from-room = 房主已将你移出这个房间。你仍可参加其他房间和比赛。
error-not-host = 只有房主能这样做。列表里标出了房主。
error-nobody-ready = 还没有其他人准备好。比赛至少需要两人。
error-runners-coming = 上一轮的选手还没有全部回来。请过几秒再试。
error-unknown-room = 没有叫这个名字的房间比过赛或安排了活动。请检查房间名。
error-older-server = 本站所有服务器升级完毕后才能使用赛制和活动。请稍后再试。
error-offer-gone = 这个邀请刚刚失效。可以在菜单里自己发起比赛。
error-own-invitation = 不能邀请自己。想找对手，请在菜单里选“限时赛”。
error-no-invitations = { $name } 不接受邀请。你们仍可以约好一个房间比赛。
error-absent = { $name } 现在不在线。请等对方上线再邀请。
error-racing = { $name } 正在比赛。请等比赛结束再邀请。
error-too-many-offers = 短时间内发起的邀请太多。请稍候再试。
error-too-many-friends = 最多可以关注 { $limit } 人。请先取消关注一位。
error-called-off-often = 你已多次取消比赛，{ $minutes } 分钟后才能再次快速匹配。
error-in-race = 你还在这场比赛中。请比完，或按 r 认输。
error-link-in-race = 两个账号中有一个正在比赛或等候室里，请等结束后再使用关联码。
error-in-challenge = 你对 { $code } 的挑战仍在计时。请从“往期比赛”回到那一局，或等时间用完。
error-too-many-blocks = 最多可以屏蔽 { $limit } 人，请先取消屏蔽一位。
error-unknown-race = 找不到这个比赛码，请对照最近的比赛列表检查。
error-race-not-over = 那场比赛还没有结果，请过几分钟再试。

## The game in lines of text, which are often read aloud. Commands are typed in English.

plain-greeting = 2048，{ $mode }模式。你是 { $name }。
plain-how-to-play = 输入 w、s、a、d 或上、下、左、右，再按回车。输入 help 查看帮助。
plain-merged = 向{ $direction }，合出 { $tiles }，得分 { $score }，新的 { $tile } 在第 { $row } 行第 { $column } 列。
plain-moved = 向{ $direction }，没有合并，得分 { $score }，新的 { $tile } 在第 { $row } 行第 { $column } 列。
plain-no-move = 无法向{ $direction }移动。
plain-row = 第 { $row } 行：{ $tiles }。
plain-column = 第 { $column } 列：{ $tiles }。
plain-list = { $start }、{ $next }
plain-empty = 空
plain-score = 得分 { $score }，走了 { $moves }，用时 { $time }。
plain-score-and-rank = 得分 { $score }，走了 { $moves }，用时 { $time }。你的最高分在 { $total } 人中排第 { $rank }。
plain-top-row = 第 { $rank } 名，{ $name }，{ $score } 分。
plain-won = 合出了 2048，你赢了！可以继续玩下去。
plain-game-over = 无路可走，游戏结束。输入 new 再来一局。
plain-one-attempt = 每日挑战只有一次机会，不能重开。
plain-daily-over = 这局每日挑战已结束，下一局在 UTC 零点开始。可以输入 top 或 quit。
plain-new-game = 上一局得分 { $score }。新的一局开始了。
plain-taken-back = 这局游戏曾在另一个终端打开，现已回到这里。当前棋盘：
plain-out-of-range = 请输入 1 到 { $size } 的数字，例如 row 2 或 column 3。
plain-unknown = 没有这个命令。每行输入一个：w、s、a、d 或 help。
plain-help =
    滑动方块，相同的会合并。合出 2048，再接再厉。
    { $rules }
    每行输入一个命令：
    up、down、left、right，或 w、s、a、d，或上、下、左、右：移动。
    board：从上到下读出每一行。
    row 1：从左到右读出最上面一行。
    column 1：从上到下读出最左边一列。
    score：得分、步数、用时和排名。
    top：前十名。
    new：结束本局，新开一局（每日挑战除外）。
    quit：退出，进度会保存。

## The web site's links, buttons and headings.

web-skip = 跳到正文
web-sections = 栏目
web-copy = 复制
web-copied = 已复制
web-copy-link = 复制这一步的链接
web-board = 棋盘
web-live = 进行中
web-label-watching = 观战人数
web-label-series = 系列赛胜场
web-playing-now = 正在进行
web-best-game = 最高纪录
web-watch-now = 对局进行中，去观战
web-watch-replay = 观看回放
web-other-games = 其他正在进行的对局
web-top-ten = 前十名
web-all-tables = 全部排行榜
web-all-dailies = 完整排名与往期
web-events = 活动预告
web-calendar = 添加到日历
web-csv = 下载 CSV
web-join-room = 在这个房间比赛：
web-title-league = { $room } 积分榜
web-latest-games = 最近的对局
web-latest-races = 最近的比赛
web-game-in-progress = { $mode }，进行中
web-fastest-to = 最快达成 { $tile }
web-bot-of = { $name } 的机器人
web-to-front = 回到首页
web-page-before = 上一页
web-page-next = 下一页
web-replay-play = 播放
web-replay-pause = 暂停
web-move-number = 步数
web-move-first = 开局
web-move-back = 上一步
web-move-forward = 下一步
web-spoken-position = 第 { $number } 步，得分 { $score }

## The titles of its pages.

web-title-table = 排行榜：{ $table }
web-title-daily = 今天的每日挑战
web-title-game = { $name }：{ $mode } { $score } 分
web-title-position = { $title }，第 { $number } 步
web-title-sealed = { $name }：今天的每日挑战 { $score } 分
web-title-race = 比赛 { $code }
web-title-watch = 观战 { $name }
web-title-not-found = 找不到页面
web-title-bad-link = 链接有误
web-title-hidden = 暂不公开
web-title-later = 请稍后再试
web-title-failed = 无法显示

## Its sentences, which browsers wrap.

web-tagline = 在终端里玩 2048，有排行榜、限时赛和每日挑战。无需安装，无需注册。
web-play = 想玩就把这条命令粘贴到终端：
web-play-daily = 今天所有人的出块顺序都相同，来挑战吧：
web-members-play = 本站仅对会员开放。会员请运行：
web-fingerprints = 首次连接时，ssh 会请你核对指纹。与下面的一致，再输入 yes。
web-daily-state = 已有 { $players } · 剩余 { $time }
web-sealed = 其他人还在用同样的出块顺序挑战，所以这一局要到 UTC 零点才公开。届时可在这里观看回放。
web-rules-rating = 通过快速匹配获得，大约十场后上榜。
web-no-games = 还没有对局。
web-nobody-playing = 现在没有可观战的对局。
web-race-winner = { $name } 以 { $score } 分获胜。
web-race-winner-at-goal = { $name } 获胜，用时 { $clock }。
web-bad-span = 请只指定一个时段：evening、month、last-month，或 from 和 to（from 不能晚于 to）。
web-race-started = 开始于 { $date }（UTC）。
web-race-in-room = 开始于 { $date }（UTC），房间 { $room }。
web-missing-place = 缺少的名次属于已被封禁或删除的玩家。
web-about-table = 共 { $players }，{ $name } 领先。{ $rules }
web-about-player = { $name } 在{ $mode }模式的最高分是 { $score }。来看看这位玩家的纪录、对局和比赛。
web-about-game = 逐步回放这局 2048：最大方块 { $tile }，共 { $moves }，用时 { $clock }。
web-about-watch = 实时观看 { $name } 玩 2048。
web-about-live-games = 选择一位玩家，实时观看对局。
web-watch-introduction = 对方在终端里走的每一步，都会显示在这里。
web-watch-away = { $name } 现在没在玩。留在这里，对方回来时就能看到。
web-watch-private = { $name } 已关闭观战。
web-watch-sealed = { $name } 正在玩今天的每日挑战，要到 UTC 零点才公开。
web-watch-closed = 这一局已无法观看。
web-watch-no-script = 刷新页面可看到最新局面；允许脚本运行即可实时观看。
web-offline = 服务器繁忙或无法连接，正在重试…
web-replay-failed = 回放加载失败，请稍后再试。
web-unknown-page = 这个地址没有页面，请检查链接。
web-unknown-table = 没有这个排行榜。可选的有：{ $tables }。
web-unknown-daily = 那一天没有每日挑战，最近一期是 { $day }。
web-bad-switch = ?{ $name } 的值应为 true 或 false。
web-bad-tile = ?{ $name } 的值应为 128 或更大的方块，例如 512 或 2048。
web-bad-day = ?{ $name } 的值应为日期，例如 2026-12-24。
web-bad-number = ?{ $name } 的值应为整数。
web-bad-count = ?{ $name } 的值应为 1 到 { $max } 的整数。
web-bad-friends = 网站没有账号，不支持 ?{ $name }。请改用命令。
web-bad-options = 这个排行榜不支持这样的组合，请去掉 { $options }。
web-page-of = 第 { $number }/{ $total } 页，共 { $players }。
web-no-rows = 排行榜的这一页没有人。
web-provisional = 带 ? 的是暂定等级分。大约十场快速匹配后转为正式；一年不参赛，又会变回暂定。
web-unknown-player = 没有叫这个名字的玩家，最近也没人用过。请检查链接。
web-unknown-game = 没有这个编号的对局，请检查链接。
web-unknown-race = 找不到这个比赛码，请检查链接。
web-private-game = { $name } 已关闭观战，这一局结束后才会公开。
web-too-many-requests = 你的地址请求过多，请稍等再试。
web-busy = 现在访客太多，请稍后再试。
web-failed = 服务器出错了。请重试；如果一直如此，请告诉管理员。
