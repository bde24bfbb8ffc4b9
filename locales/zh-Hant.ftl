### Traditional Chinese as in Taiwan, written by a language model. en.ftl has the limits on width.

## The name of this language, in itself.

language-name = 繁體中文

## Kinds of game, as tabs and titles.

mode-classic = 經典
mode-three = 3x3
mode-five = 5x5
mode-six = 6x6
mode-retro = 復古
mode-step = 單步
mode-daily = 每日
mode-race = 限時賽
mode-rating = 等級分
mode-bot = 機器人

## Directions.

direction-up = 上
direction-down = 下
direction-left = 左
direction-right = 右

## Each kind of game in a sentence.

rules-classic = 你熟悉的 4×4 玩法。
rules-three = 只有九格，一局很短，一步也不能錯。
rules-five = 空間更大，能合出大得多的方塊。
rules-six = 空間大到幾乎玩不完。
rules-retro = 4 出現得更多，合併得分減半。
rules-step = 方塊每次只走一格，新方塊會越來越大。
rules-daily = 只有一次機會，所有人出塊順序相同，UTC 零時截止。
rules-race = 限時 3 分鐘，所有人出塊順序相同，得分最高者獲勝。

## Figures and short phrases.

moves = { $count } 步
players = { $count } 位玩家
place-of = 第{ $rank }名/共{ $total }人
rank-of = { $rank }/{ $total }
move-of = 第 { $number }/{ $total } 步
mode-of-bot = { $mode }（機器人）
header-playing = { $count } 人在玩
header-watching = { $count } 人觀戰
deleted-player = 已刪除的玩家
house-bot-short = { $level }電腦
strip-score = 得分 { $score }
strip-rival = 對手 { $score }
rival-blocked = { $score } 已滿盤
rival-stopped = { $score } 已完賽
rival-resigned = { $score } 已認輸
wins = { $count } 勝
length-minutes = { $count } 分鐘
length-seconds = { $count } 秒
format-goal = 先到 { $tile }
format-no-goal = 比得分
round-of = 第 { $number }/{ $count } 輪
rounds = { $count } 輪
points = { $count } 積分
weekday =
    { $number ->
        [1] 週一
        [2] 週二
        [3] 週三
        [4] 週四
        [5] 週五
        [6] 週六
       *[7] 週日
    }
weekday-and-time = { $day } { $when }
event-daily = 每天
event-weekly = 每週
event-on = 進行中
event-in = { $minutes } 分鐘後
league-from = { $day } 起
league-until = 截至 { $day }
days = { $count } 天
split-first = { $tile } 用時 { $clock }
top-all-time = 總排行
top-week = 本週排行
top-day = 今日排行
blunders = { $count } 次嚴重失誤
mistakes = { $count } 次失誤
inaccuracies = { $count } 步欠佳
review-accuracy = 準確度 { $percent }
review-turning-point = 轉折點
review-before = 走之前
review-played = 實戰 { $move }
review-better = 更佳 { $move }
review-line = 更佳：{ $moves }
review-played-text = 實戰：向{ $move }。
review-move = 第 { $number } 步
review-new-tile = 新出現的 { $tile }
puzzle-rating = 等級分 { $rating }

## Values in narrow columns.

hours-and-minutes = { $hours }小時{ $minutes }分
house-bot = 電腦對手
level-novice = 新手
level-casual = 業餘
level-steady = 穩健
level-skilled = 熟練
level-expert = 專家
level-master = 大師
level-elite = 頂尖
lobby-host = 房主
legend-playing = ● 遊戲中
in-progress = 進行中
daily-not-played = 未參加
daily-started = 進行中
daily-played = 已完成
not-yet = 尚無
period-all-time = 總榜
period-week = 本週
period-day = 今日
to-tile = 到 { $tile }
own-mark = ← 你
challenges-quick-match = 快速配對
challenges-attempted = 已挑戰
standings-challenger = 挑戰者
standings-resigned = 認輸
outcome-called-off = 已取消
outcome-void = 無效
lobby-ready = ● 已準備
league-evening = 最近一晚
league-month = 本月
league-last-month = 上月
more-below = ↓ 更多
too-small-short = 視窗太小
grade-best = 最佳
grade-good = 不錯
grade-inaccuracy = 欠佳
grade-mistake = 失誤
grade-blunder = 嚴重失誤

## Labels above figures and columns.

label-score = 得分
label-best = 最高分
label-moves = 步數
label-ends-in = 剩餘
label-mode = 模式
label-final = 最終分
label-time = 時間
label-place = 名次
label-player = 玩家
label-tile = 方塊
label-game = 模式
label-games = 局數
label-mean = 平均分
label-rating = 等級分
label-puzzles = 解題分
label-puzzle = 難度
label-races = 場數
label-streak = 連續
label-reached = 達成率
label-id = 編號
label-to-beat = 目標分
label-room = 房間
label-code = 代碼
label-note = 備註
label-points = 積分
label-wins = 勝場
label-when = 時間
label-format = 賽制

## Longer labels.

label-started = 開始（UTC）
label-accuracy = 準確度
label-fastest = 最快
label-races-won = 比賽勝場
label-your-wins = 你贏過對方

## What a key does, after its name in the footer.

key-move = 移動
key-choose = 選擇
key-new = 新局
key-top = 排行
key-review = 覆盤
key-replay = 重播
key-copy = 複製
key-copy-command = 複製指令
key-share = 分享
key-menu = 選單
key-help = 說明
key-quit = 離開
key-back = 返回
key-yes = 是
key-no = 否
key-done = 確定
key-cancel = 取消
key-open = 開啟
key-change = 變更
key-play = 開始
key-run = 挑戰
key-watch = 觀戰
key-view = 查看
key-mode = 模式
key-scroll = 捲動
key-bots = 機器人
key-period = 週榜/總榜
key-friends = 好友
key-fastest = 最快
key-scores = 得分
key-earlier = 前一天
key-later = 後一天
key-smaller = 較小的方塊
key-larger = 較大的方塊
key-profile = 個人檔案
key-follow = 追蹤
key-unfollow = 取消追蹤
key-news = 動態
key-ready = 準備
key-rematch = 再戰
key-race-again = 再比一場
key-good-game = 打得好
key-own-game = 回到單人局
key-invite = 邀請比賽
key-begin = 開始
key-remove = 移出
key-lock = 鎖定
key-unlock = 解鎖
key-league = 積分榜
key-next-round = 下一輪
key-span = 時段
key-join = 加入
key-join-next = 參加下一場
key-only-watch = 只觀戰
key-unblock = 解除封鎖
key-block = 封鎖
key-leave = 退場
key-finish = 提前完賽
key-resign = 認輸
key-more-races = 更多比賽
key-undo = 復原
key-hint = 提示
key-blunders = 攔截失誤
key-hints-on = 常開提示
key-pause = 播放/暫停
key-step = 逐步
key-speed = 速度
key-seek = 跳轉
key-retry = 重走這步
key-mistakes = 找失誤
key-summary = 總結
key-moment = 查看
key-boards = 切換棋盤
key-next = 下一題
key-compare = 比較
key-before = 原局面
key-play-again = 再來一局

## What a key does, on a card or after a game.

key-take-back = 在這裡繼續
key-ask-coach = 請教練覆盤
key-copy-result = 複製成績，分享給朋友
key-next-daily = 開始今天的挑戰

## Titles in the header.

title-menu = 選單
title-modes = 模式
title-settings = 設定
title-help = 說明
title-share = 每日成績
title-share-game = 分享
title-link = 連結裝置
title-name = 暱稱
title-daily = 每日 { $day }
title-practice = 練習
title-race-friends = 好友房間
title-room = 房間 { $room }
title-league = { $room } 積分榜
title-challenge = 挑戰 { $code }
title-challenges = 過往比賽
title-standings = 比賽結果 · { $code }
title-leaderboard = 排行榜
title-leaderboard-of-bots = 機器人排行榜
title-fastest = 最快紀錄
title-among-friends = { $title } · 好友
title-profile = { $name } 的個人檔案
title-friends = 好友
title-news = 動態
title-my-games = 我的戰績
title-watch = 觀戰
title-watching = 觀戰 { $name }
title-watching-room = 觀看比賽 { $room }
title-watching-bot = 觀戰 { $name } 的機器人
title-replay = { $name } 的重播
title-review = 覆盤
title-review-of = 覆盤：{ $name }，{ $score } 分
title-puzzles = 解題
title-puzzle = 第 { $number } 題 · { $mode }

## The menu's groups and entries, and the settings and their values.

menu-play = 遊戲
menu-compete = 對戰
menu-you = 我的
menu-modes = 選擇模式
menu-daily = 每日挑戰
menu-practice = 自由練習
menu-puzzles = 解題
menu-race = 限時賽
menu-quick-match = 快速配對
menu-room = 好友房間
menu-challenges = 過往比賽
menu-league = 積分榜
menu-events = 活動
menu-watch = 觀戰
menu-leaderboard = 排行榜
menu-profile = 個人檔案
menu-my-games = 我的戰績
menu-settings = 設定
setting-name = 暱稱
setting-language = 語言
setting-theme = 主題
setting-colours = 色彩
setting-animation = 動畫
setting-mouse = 滑鼠
setting-keys = 鍵盤
setting-ascii = ASCII
setting-offers = 比賽邀請
setting-privacy = 隱私
setting-link = 連結裝置
value-auto = 自動
value-on = 開
value-off = 關
value-dark = 深色
value-light = 淺色
value-colour-blind = 色盲友善
value-true-colour = 全彩
value-indexed = 256 色
value-sixteen = 16 色
value-no-colour = 黑白
value-public = 公開
value-private = 不公開

## What each entry and setting is for.

about-modes = 經典、3x3、5x5、6x6、復古、單步
about-daily = 所有人出塊順序相同，每天一次機會
about-practice = 不計排名，可以復原、看提示
about-puzzles = 找出唯一正確的一步
about-race = 快速配對、好友房間或過往比賽
about-quick-match = 排位賽，等待時可以繼續玩
about-room = 建立房間，邀請朋友一起比
about-challenges = 重跑過往比賽，挑戰當時的成績
about-league = 一個房間各場比賽的累計積分
about-watch = 看別人正在玩的對局
about-leaderboard = 得分、用時、等級分和過往每日挑戰
about-profile = 等級分、紀錄、好友和動態
about-my-games = 重播和覆盤
about-name = 別人看到的名字
about-link = 在另一台電腦上用同一個帳號
about-settings = 暱稱、語言（Language）、主題和隱私
about-language = Language：設為自動時，跟隨系統
about-theme = 設為自動時，跟隨終端機的背景色
about-colours = 方塊顏色不對時，改選較少的色數
about-animation = 方塊滑動、合併和出現的效果
about-mouse = 拖曳或點棋盤邊緣來移動，點按來選擇
about-keys = QWERTY 用 wasd，AZERTY 用 zqsd
about-ascii = 不用色塊、框線和箭頭，避免錯位
about-offers = 有人找對手時，在棋盤下方提醒你
about-public = 別人可以觀看你的對局
about-private = 別人不能觀看你的對局

## Labels of a result's figures.

result-score = 得分
result-rank = 排名
result-tile = 方塊
result-moves = 步數
result-time = 耗時

## Lines that must fit the narrowest terminal.

result-over = 遊戲結束
result-won = 遊戲結束，你贏了！
result-day-ended = 當天的挑戰已截止
result-short = 遊戲結束 · { $score }
result-rank-short = 排名 { $rank }/{ $total }
win-title = 2048！你贏了！
win-short = 按任意鍵繼續。
welcome-shortest = 按 m 改暱稱
guest-note-short = 訪客 · 按 ? 看通行證
modes-note = 每種模式各存一局。
my-games-removed = { $id } 已移除
lobby-runners = 選手 · { $count }/{ $limit }
lobby-runners-locked = 選手 · { $count } 人，已鎖定
house-bot-of-level = 電腦對手（{ $level }）
offer-shortest = x 對戰 { $name }
offer-waiting-shortest = 等待中 · x 取消
race-blocked-short = 你已無路可走。
race-at-goal-short = 用時 { $clock }。
race-absent-short = 你沒有起步。
race-goal-short = 先到 { $tile } 者勝。
round-starts-short = 第 { $count } 輪：{ $clock }
round-last-short = 活動結束了。
event-line-short = 活動：{ $when }
league-empty = 還沒有計分的比賽。
race-unnamed = 一場比賽
watch-joins-next-short = 你將參加下一場。
race-won-short = 已穩贏，按 f 完賽。
race-resigned-short = 你已認輸。
daily-line-short = o 每日挑戰：{ $state }
news-waiting = 有新動態，見個人檔案
own-place = 你排在{ $place }。
rating-chart = 等級分 { $low } 至 { $high }
progress-chart = 得分，最高 { $score }
accuracy-chart = 準確度，從 { $first } 到 { $last }
standings-rating = 等級分 { $before } → { $after }（{ $change }）
standings-won = 你贏了！
standings-place = 你的成績：{ $place }
standings-winner = { $name } 獲勝。
standings-nobody = 無人得分。
reason-short = 本場不計勝負。
standings-winner-gone = 冠軍已不在榜上。
standings-would-place = 相當於{ $place }。
standings-void = 本場比賽無效。
standings-called-off = 比賽已取消。
standings-pending = 正在等待結果。
standings-tie = 同分時，先達到者勝。
coach-thinking = 教練正在思考。
review-cancelled = 已取消覆盤。
review-verdict = 第 { $number } 步：{ $grade }
puzzle-question = 找出唯一正確的一步。
puzzle-right = 答對了！
puzzle-wrong = 答錯了，應向{ $direction }。

## Lines in the panel beside the board.

result-best = 刷新了你的紀錄！
result-not-best = 依你的最高分 { $best } 排名。
result-unranked = 本局不計排名。
win-text =
    得分 { $score }，再接再厲。
    按任意鍵繼續。
daily-streak =
    { $streak ->
        [0] 走一步，開始累積連續天數。
       *[other] 連續 { $streak } 天
    }
daily-next = 連續 { $streak } 天 · 距下一局 { $time }
top-empty = 走一步，你就是第一名。
split-to-beat = { $tile } 的個人最快：{ $clock }
split-faster = { $tile } 用時 { $clock } · 快 { $gap }
split-slower = { $tile } 用時 { $clock } · 慢 { $gap }
daily-line-unplayed = 今天的每日挑戰還沒玩
daily-line-started = 每日挑戰進行中：{ $score }
daily-line-played = 每日：{ $score } · 第 { $rank }/{ $total }
event-line = { $room }：{ $when }
news-lead-short = { $name } 奪走了第一名。
news-friend-short = { $name } 超過了你。
news-ghost-short = { $name } 超過了你的成績。
news-top-ten-short = 你降到了第 { $rank } 名。
news-daily-short = 上次每日挑戰：{ $rank }/{ $total }
news-race-short = 上場比賽：{ $rank }/{ $total }
name-and-more = { $name } 和另外 { $count } 人
race-against = 你與 { $name } 的比賽
race-in-room = { $room } 房間的比賽
news-race-uncounted-short = 上一場比賽不計勝負。
hint-best = 最佳走法：向{ $direction }
review-chart-order = 局勢走向
review-chart-chance = 合出下一個方塊的機率
practice-stopped = 這是嚴重失誤。
replay-playing = 播放中 · { $speed }×
replay-paused = 已暫停 · { $speed }×
replay-ended = 播放完畢
welcome-short = 你是 { $name }，按 m 改名
offer-short = 按 x 與 { $name } 比賽。
offer-waiting-short = 正在等待對手。按 x 取消。

## Cards over the board: a title, and then its lines.

ask-new-game = 開始新的一局？
ask-new-game-text = 目前這局將就此結束。
ask-leave-race = 離開比賽？
ask-leave-race-text = 計時不會停止。
ask-resign = 要認輸嗎？
ask-resign-text =
    你會排在所有
    沒有認輸的人之後。
ask-resign-rated =
    本場記為落敗，
    你的等級分會下降。
ask-resign-early =
    對手已經走過就算輸，
    否則記為你取消比賽。
ask-resign-unstarted =
    你還一步未走，
    比賽將會取消。
ask-resign-void = 本場反正不計勝負。
ask-finish = 現在就完賽？
ask-finish-text = 成績記為 { $score } 分。
ask-race = 與 { $name } 比賽？
ask-race-rated =
    這是排位賽。
    你的單人局會保留。
ask-race-unrated =
    本場不計等級分。
    你的單人局會保留。
ask-daily = 開啟今天的每日挑戰？
ask-daily-text =
    每天只有一次機會。
    目前這局會保留。
ask-race-again = 再比一場？
ask-stop-waiting = 不再等待對手？
ask-good-game = 對大家說「打得好」？
ask-invite = 邀請對方比賽？
ask-begin = 現在開賽？
ask-event = 參加活動？
ask-event-text =
    房間是
    { $room }，
    你的對局會保留。
ask-format = 更改賽制？
ask-format-text =
    今晚其餘各輪
    都會照此進行。
ask-begin-early =
    之後才來的人
    將錯過本輪。
countdown-score = 得分最高者獲勝。
ask-brushed-text =
    你剛才在連續按鍵，
    請確認不是誤觸。
ask-remove = 移出這位選手？
ask-remove-text =
    { $name }
    將不能再進入本輪系列賽。
ask-azerty = 使用 AZERTY 鍵盤？
ask-azerty-text =
    用 Z Q S D 移動，
    用 Ctrl-C 離開。
taken-title = 已在別處開啟
taken-text =
    這局遊戲正在
    另一個終端機裡進行。
countdown-title = { $seconds } 秒後開始
countdown-text =
    { $mode }，限時 { $length }，
    所有人出塊順序相同，
    { $winner }
watch-sealed = 暫不公開
watch-sealed-text =
    { $name }
    正在玩今天的每日挑戰。
watch-private = 不公開的對局
watch-private-text =
    { $name }
    已關閉觀戰。

## Notices above the footer, and lines of pages.

welcome = 你的暱稱是 { $name }，按 m 可以修改。
welcome-guest = 你是訪客 { $name }。按 ? 查看通行證，按 m 改暱稱。
guest-note = 你是訪客，按 ? 查看通行證。
server-restarts = 伺服器將在比賽結束後重新啟動，你的對局會保留。
server-restarts-short = 即將重新啟動
announcement = 管理員：{ $text }
banner-more = ? 更多
with-reason =
    { $text }
    原因：{ $reason }
contact = 聯絡方式：{ $contact }
waiting = 請稍候，按 Ctrl-C 離開。
loading = 正在載入…
other-script = 這個鍵在這裡無效。請用方向鍵，或關閉輸入法。
too-small = 終端機太小，至少需要 { $size }。
copied = 已複製（需要終端機支援）。
copied-and-selectable = 已複製（需要終端機支援）。10 秒內可以拖曳選取。
no-undo = 本局計入排名。想復原或看提示，請按 m 進入練習。
ended-elsewhere = 那一局已在另一個終端機結束，這是新的一局。
game-removed = 管理員已將本局移出排行榜。
daily-already-played = 你已完成今天的挑戰，下一局在 UTC 零時開始。
daily-one-attempt = 每日挑戰只有一次機會。按 m 選擇其他玩法。
daily-unfinished = 本局結束後才能複製成績。
practice-note = 練習不計排名。按 i 看提示，按 e 常開提示，按 b 攔截嚴重失誤。
accuracy-trend = { $mode }的準確度：{ $trend }
practice-stops-off = 教練不再攔截嚴重失誤。
practice-stops-on = 教練會攔下嚴重失誤。
practice-hints-off = 提示已關閉。
practice-hints-on = 提示已常開。
practice-insist = 再按一次 { $move } 仍可這樣走。
hint-scale = 數字是每種走法之後合出 { $goal } 的機率。
review-no-moves = 這局一步也沒走，無從覆盤。
review-no-better = 教練找不到更好的走法。
review-story = 全局 { $moves } 步，最大方塊 { $tile }。
review-peak = 合出 { $goal } 的機率在第 { $number } 步最高，為 { $percent }%。
review-no-moments = 這局沒有代價很大的走法。
review-fell = 合出 { $goal } 的機率從 { $before }% 降到 { $after }%。
review-chance = 合出 { $goal } 的機率為 { $percent }%。
luck-ended = 運氣不好：新的 { $tile } 出現後無路可走。
luck-forced = 運氣不好：新的 { $tile } 把 { $largest } 逼出了角落。
luck-corner = 運氣不好：新的 { $tile } 佔了 { $largest } 旁邊的角落。
luck-in-the-way = 運氣不好：新的 { $tile } 出現在了礙事的位置。
why-close = 這步與最佳走法相差無幾。
why-worse = 這步之後局勢較差。
why-ends = 無論出現什麼方塊，遊戲都會結束。
why-tiles-end = 新方塊有 { $times }/{ $of } 的機率讓遊戲結束。
why-risk = 即使走得最穩，也有 { $percent }% 的機率在 { $moves } 步內結束。
why-corner = 這步把 { $tile } 移出了角落。
why-forced = 新方塊有 { $times }/{ $of } 的機率把 { $tile } 逼出角落。
why-forced-surely = 下一步只能把 { $tile } 移出角落。
why-merge = 這步錯過了合併兩個 { $tile } 的機會。
why-line-up = 這步沒有把兩個 { $tile } 排成一線以便合併。
why-misses-corner = 本可以把 { $tile } 送到角落。
why-separates = 這步之後 { $tile } 和 { $larger } 不相鄰。
why-home-row = 這步在 { $tile } 所在的那條邊留下了空格。
why-traps = 這步把一個 { $tile } 困在了大方塊之間。
why-wedges = 這步把一個 { $tile } 夾在了 { $one } 和 { $other } 之間。
why-crowds = 這步只留下 { $count } 個空格，最佳走法有 { $better } 個。
puzzle-own = 出自你自己的對局。
puzzle-own-played = 你在那局的第 { $number } 步選擇了向{ $direction }。
puzzle-coachs = 出自模擬玩家的對局。
puzzle-missed = 這題你之前答錯過，不再計分。
puzzle-illegal = 這裡無法向{ $direction }移動。
puzzle-only-move = 其他走法都是失誤。試走一下即可看到原因。
puzzle-after = 向{ $direction }之後的棋盤。
race-is-running = 比賽仍在計時，按 Esc 返回。
race-blocked = 你已無路可走，得分 { $score }，目前{ $place }。
race-at-goal = 你用 { $clock } 合出了 { $tile }，目前{ $place }。
race-absent = 你在第一分鐘內沒有移動，本場不再等你。
round-starts = 第 { $number }/{ $count } 輪將在 { $clock } 後開始，在場的人都參加。
round-next = 第 { $number }/{ $count } 輪將在 { $clock } 後開始，留在這裡即可參加。
round-next-if-asked = 第 { $number }/{ $count } 輪將在 { $clock } 後開始，按 r 參加。
round-next-behind = 第 { $number }/{ $count } 輪將在 { $clock } 後開始，屆時會自動帶你過去。
round-waits = 第 { $number }/{ $count } 輪正在等第一位選手。
round-won = 活動結束了，{ $name } 是今晚的冠軍。
lobby-event-gone = 活動已不再進行，這裡現在是普通的等候室。
watch-some-private = 有 { $count } 位選手不公開，比賽結束前的名次不含他們。
round-last = 活動結束了，按 e 查看今晚的積分榜。
event-next = 下次活動：{ $when }。只有活動的各輪計入積分榜。
lobby-format-changed = 賽制已改為：{ $format }。
lobby-format-kept = 這個房間已定好賽制，只有房主可以更改。
league-hint = 輸入一個比過賽的房間名稱。
league-only-rounds = 只有這個房間活動的各輪計分。
league-rule =
    每場第一名得 100 積分，最後一名得 10 積分，中間的名次等距遞減。
    只計有得分的選手；只有一人得分時，得 10 積分。
watch-nobody = 這個房間裡還沒有人，比賽開始後會在這裡顯示。
watch-how-to-join = 參加方式：
watch-next-event = 下次活動：{ $event }
watch-evening = 當晚積分榜
race-cut = 服務中斷過，本場不計勝負。可以繼續玩，或按 r 退出比賽。
race-won = 沒人能追上你了。可以繼續衝分，或按 f 提前完賽。
race-resigned = 你在 { $score } 分時認輸，目前{ $place }。
race-rated-against = 排位賽，對手是 { $name } · { $rating }
good-game-from = { $name } 說：「打得好！」
good-game-from-many = { $name } 和另外 { $count } 人說：「打得好！」
offer-to-anyone = { $name }（{ $rating }）想比一場。按 x 回覆，本局會保留。
offer-invitation = { $name }（{ $rating }）邀請你比一場，按 x 回覆。
offer-looking = 正在尋找對手，最多 10 秒。可以繼續玩，或按 x 取消。
offer-waiting-for = 等待 { $name } 接受。可以繼續玩，或按 x 取消。
offer-unanswered = 這次沒能和 { $name } 比賽。
offer-closed = 已停止尋找對手。
race-already-run = 你已參加過這場比賽，每人只有一次機會。按 r 查看更多。
reason-absent = { $name } 開賽 { $seconds } 秒仍一步未走，本場不計勝負。
reason-left = 比賽還沒真正開始，{ $name } 就退出了，本場不計勝負。
reason-not-started = 實際參賽的不足兩人，本場不計勝負。
reason-outage = 比賽因服務中斷而作廢，不計勝負和等級分。
standings-nothing-to-share = 這裡還沒有可分享的成績。
share-race-hint = 任何人都可以用同樣的出塊順序，挑戰這場比賽的成績：
rematch-gathering = { $count } 人想再戰一場，按 r 加入。
rematch-starting = 下一場 { $seconds } 秒後開始，按 r 加入。
rematch-started = 新的一場已經開始。按 r 觀戰，結束後參加下一場。
rematch-gathering-behind = 大家想再戰一場。按 Esc 回到比賽結果，再按 r 加入。
rematch-started-behind = 新的一場已經開始。按 Esc 回到比賽結果，再按 r 觀戰。
lobby-invitation = 把這行指令傳給朋友：
lobby-invitation-locked = 房間已鎖定。解鎖後，朋友可以用這行指令加入：
lobby-starting = 還在等 { $names }，最晚 { $seconds } 秒後開始。
lobby-opening = 比賽即將開始。
lobby-press-enter = 準備好了就按 Enter。
lobby-waiting-for-friend = 正在等朋友加入。
lobby-waiting-for = 正在等 { $names } 回來。
lobby-waiting-for-all = { $total } 人中已有 { $count } 人準備。全員準備好即開賽，房主也可直接開始。
lobby-host-may-begin = { $total } 人中已有 { $count } 人準備。按 b 直接開始，不等其他人。
lobby-host-may-begin-without = 還在等 { $names }。按 b 直接開始。
lobby-choose-first = 先用 ↑ 和 ↓ 選擇一位選手，再按 r。
lobby-left-out = 比賽在你準備好之前開始了。本場結束後，你會進入下一場的等候室。
lobby-displaced = 你已不在這個等候室，按 Enter 重新加入。
room-question = 房間叫什麼名字？
room-hint = 按 Enter 使用這個名字，也可以自己取，或輸入朋友給你的房間名稱。
room-rule = 房間名稱只能用文字、數字或連字號，寬 1 到 20 格。
name-question = 想讓別人怎麼稱呼你？
name-hint = 任何文字都行，不能有空格，寬 2 到 16 格，一個中文字佔兩格。
name-changed = 暱稱已改為 { $name }。
leaderboard-empty = 這裡還沒有人上榜。
leaderboard-daily-only = 每日挑戰只依當天排名。
leaderboard-no-weeks = 這個榜不依週排名。
fastest-empty = 還沒有人合出這個方塊。
ratings-empty = 還沒有人有正式等級分。大約需要十場快速配對。
friends-hint = 目前只有你。在別人的名字上按 p，再按 f 即可追蹤。
friends-table-empty = 你和你的好友都還不在這個榜上。
profile-empty = 還沒有玩過單人局。
now-following = 已追蹤 { $name }。在任何排行榜按 f 只看好友。
no-longer-following = 已取消追蹤 { $name }。
now-blocking = 已封鎖 { $name }。在對方的個人檔案裡按 b 可以解除。
no-longer-blocking = 已解除封鎖 { $name }。
news-lead = { $name } 奪走了你在{ $mode }模式的第一名。
news-friend = 好友 { $name } 在{ $mode }模式超過了你。
news-ghost = { $name } 挑戰了{ $race }，超過了你的成績。
news-top-ten = 你跌出了{ $mode }模式的前十，現在排在{ $place }。
news-slipped = 你在{ $mode }模式降到了{ $place }。
news-yesterday = 昨天的每日挑戰，你是{ $place }。
news-daily = { $day } 的每日挑戰，你是{ $place }。
news-race = 在{ $race }中，你是{ $place }。
news-race-called-off = 實際參賽的不足兩人，{ $race }已取消。
news-race-void = { $race }因服務中斷而作廢，不計勝負。
news-removed = 管理員已將你的對局 { $id }（{ $score } 分）移出排行榜。
news-restored = 管理員已將你的對局 { $id }（{ $score } 分）放回排行榜。
news-renamed = 管理員修改了你的暱稱。
news-key-added = 管理員為你的帳號新增了金鑰。
my-games-empty = 還沒有戰績。走一步，對局就會出現在這裡。
watch-left = { $name } 已離開。留在這裡，對方回來時就能接著看。
watch-blocked = 已無路可走，比賽結束後會顯示名次。
watch-at-goal = 已合出目標方塊，比賽結束後會顯示名次。
watch-lobby = 比賽開始後會在這裡顯示。
watch-joins-next = 本場已經開始。結束後，你會進入下一場的等候室。
watch-leader = 正在觀看 { $name } 的棋盤。
watch-rematch = { $count } 人在等下一場。開始後會在這裡顯示。
watch-all-private = 所有選手都設為不公開。結束後會在這裡顯示名次。
watch-over = 本局結束，下一局會顯示在這裡。
link-instruction = 請在 10 分鐘內，在另一台電腦上執行：
link-commands = 用 keys、unlink 和 forget 指令管理已連結的金鑰。
share-hint = 也可以直接在這裡選取複製。離開後，它會留在終端機上。
share-game-hint = 任何人都能在瀏覽器裡開啟這個連結，重播你的對局。
help-goal = 滑動方塊，相同的會合併。合出 2048，再接再厲。
help-rules = { $mode }：{ $rules }
help-guest = 你是訪客。這行指令就是你的通行證，請勿告訴別人：
help-account = 你的 SSH 金鑰就是帳號。下次用這行指令登入：
help-commands = 查看更多指令：

## What each key does, in help.

help-move = 移動；也可以用 { $letters }、hjkl 或數字鍵盤
help-mouse = 在棋盤上拖曳，或點一下棋盤的某一邊，也能移動
help-new = 新開一局（每日挑戰和限時賽除外）
help-top = 排行榜，有 ● 的對局可以觀戰
help-daily = 開啟今天的每日挑戰，或棋盤旁提示的活動
help-offer = 回覆棋盤下方的比賽邀請
help-race = 比賽中：認輸；穩贏之後提前完賽
help-profile = 查看清單中某人的個人檔案，可追蹤、邀請或封鎖
help-menu = 選單：模式、每日挑戰、限時賽、觀戰、個人檔案、設定
help-practice = 練習時復原、看提示；e 常開提示，b 攔截嚴重失誤
help-redraw = 重繪畫面
help-quit = 離開；進度會儲存，但比賽不會暫停
help-review-step = 上一步、下一步
help-review-mistakes = 上一個、下一個關鍵時刻或失誤
help-review-pages = 後退或前進整局的十分之一
help-review-boards = 下一個棋盤，例如更佳走法的下一步
help-review-retry = 查看所選時刻；在棋盤頁則進入練習重走
help-review-replay = 重播這一局

## Paragraphs, which are wrapped.

challenges-empty = 還沒有已結束的比賽。到選單裡比一場，它就會在這裡等人挑戰。
watch-empty = 現在沒有可觀戰的對局，有人開局就會顯示在這裡。不妨先按 t 開啟排行榜，再按 Enter 看重播。
friends-empty = 你還沒有追蹤任何人。按 t 開啟排行榜，在名字上按 p，再按 f。好友超過你時會有提示。
news-empty = 還沒有動態。好友超過你、有人超過你的比賽成績、你跌出前十，以及每日挑戰的名次，都會顯示在這裡。
link-effect = 之後，那台電腦的 SSH 金鑰也會以 { $name } 的身分登入。代碼只能用一次，請勿告訴別人。
help-review = 覆盤會估計同等水準的玩家合出下一個方塊的機率，並指出機率在哪裡下降。
help-review-grades = 失誤標為 ?，嚴重失誤標為 ??。準確度從 0（亂按）到 100（與教練的走法相同）。
help-puzzle = 只有一種走法不是失誤。你的第一步就是答案。
help-puzzle-compare = 作答後，查看每種走法的結果和問題所在
help-puzzle-before = 查看走之前的棋盤
help-puzzle-next = 下一題
help-puzzle-rating = 每題都有難度，首次作答會像比賽一樣改變你的等級分。? 表示作答次數還少。答錯的題改天會再出現。
habit-corner = { $percent }% 的步數裡最大方塊不在角落，穩健的玩法不到 10%。選定一個角落，別讓它離開。
habit-lost-corner = 最大方塊在第 { $number } 步離開角落，再也沒有回去。一旦滑出，先把它送回去再繼續合併。
habit-home-row = { $percent }% 的步數裡大方塊所在的那條邊有空格，穩健的玩法不到 10%。把這一排填滿，它就不會滑動。
habit-apart = { $percent }% 的步數裡最大的兩個方塊不相鄰，穩健的玩法不到 10%。把次大的方塊建在最大的旁邊。
habit-haste = 用時不到 { $seconds } 秒的走法有 { $quick }% 是失誤，較慢的只有 { $slow }%。放慢一點，棋盤擁擠時尤其如此。
habit-tidy = { $percent }% 的步數裡最大方塊都在角落。請保持。

## The daily's text to share.

share-title = ssh2048 每日挑戰 { $day }
share-score = 得分 { $score }
share-score-and-rank = 得分 { $score } · 排名 { $rank }/{ $total }
share-tile = 最大方塊 { $tile }
share-tile-and-streak = 最大方塊 { $tile } · 連續 { $streak } 天

## What is printed before and after a session.

guest-pass-note = 你正以訪客身分遊玩。走過一步之後，用這行指令就能回來：
members-only = { $site } 僅對會員開放。
members-revoked = 管理員已取消你的會員資格。
members-games-kept = 你的對局仍會保留。`export` 可匯出副本，`forget` 可將其刪除。
members-no-key = 如果你加入時沒有使用金鑰，請用當時給你的那行指令。
members-how-to-join = 如需加入，請先索取邀請碼，再填入這行指令執行：
terminal-missing = 這個指令需要終端機，請加上 -t：
terminal-dumb = 這個終端機（TERM=dumb）無法顯示該畫面，請試試 TERM=xterm。
terminal-without =
    `{ $ssh } plain` 可以用純文字玩。
    `{ $ssh } help` 列出不需要終端機的指令。
farewell = { $name }，感謝遊玩。
farewell-with-summary = { $name }，感謝遊玩。{ $summary }
farewell-score = { $mode }模式得分 { $score }。
farewell-score-and-rank = { $mode }模式得分 { $score }，排名 { $rank }/{ $total }。
farewell-race = 比賽得分 { $score }。{ $verdict }
farewell-racing = 得分 { $score }，比賽仍在計時。
farewell-before-result = 比賽得分 { $score }，結果會出現在你的動態裡。
farewell-before-start = 你的比賽還沒有開始。
farewell-kept = 進度已儲存。
link-to-replay = 重播：{ $link }
link-to-results = 比賽結果：{ $link }
farewell-lost = 抱歉，儲存失敗，你最後幾步遺失了。
farewell-at-risk = 伺服器暫時無法儲存，你最後幾步還沒有存好。
farewell-come-back = 下次用這行指令登入：  { $command }
stop-quit = 已中斷。
stop-connection-lost = 連線已中斷。
stop-stalled = 你的用戶端一直沒有讀取資料，連線已關閉。
stop-flooded = 累積的輸入太多（超過 { $limit } KiB），連線已關閉。請放慢傳送速度。
stop-idle = 你有一段時間沒有操作，連線已關閉。
stop-shutdown = 伺服器正在關閉，請稍後再來。
stop-kicked = 管理員結束了這次連線。
stop-banned = 你已被本伺服器停權，解除時間另行通知。
stop-banned-until = 你已被本伺服器停權，到 { $time }（UTC）為止。
stop-not-member =
    本站僅對會員開放，而你目前不是會員。你的對局仍會保留。
    重新連線即可查看如何加入。
stop-forgotten = 這位玩家已被刪除。
stop-linked = 這位玩家已併入另一個帳號，重新連線即可使用那個帳號。
stop-unlinked = 該金鑰或通行證已與玩家解除連結。
stop-rolled-back = 資料庫回復到了較早的狀態。請重新連線，從儲存的進度繼續。
stop-unsaved = 抱歉，你最後幾步沒能儲存。請重新連線後繼續。

## Refusals. Each names the cause and the cure.

guest-rsa-key = { $bits } 位元的 RSA 金鑰不能在這裡登入，所以你是訪客。請試試 `ssh-keygen -t ed25519`。
guest-dsa-key = DSA 金鑰不能在這裡登入，所以你是訪客。請試試 `ssh-keygen -t ed25519`。
guest-unknown-key = 這種金鑰不能在這裡登入，所以你是訪客。請試試 `ssh-keygen -t ed25519`。
error-server-full = 伺服器已滿，請過幾分鐘再試。
error-address-full = 來自你這個位址的連線太多，請關掉一個再試。
error-too-many-logins = 你這個位址登入太頻繁，請過一分鐘再試。
error-too-many-new-players = 來自你這個位址的新玩家太多，請過幾分鐘再試。
error-too-many-hints = 你這個位址要求提示太頻繁，請稍後再試。
error-too-many-changes = 修改太頻繁，請稍後再試。
error-too-many-replays = 正在重播的長對局太多，請過幾分鐘再試。
error-too-many-games = 開新局太頻繁，請稍後再試。
error-too-many-games-from-address = 來自你的位址的新對局太多了，請稍後再試。
error-coach-busy = 教練正忙，請稍後再試。
error-own-ranked-board = 這是你正在玩的棋盤。這局計入排名，不提供提示，結束後可以覆盤。
error-unavailable = 伺服器連不上資料庫，請稍後再試。
error-busy = 伺服器現在太忙，請稍後再試。
error-paused = 伺服器暫時無法儲存，遊戲已暫停。
error-draining = 伺服器即將重新啟動，不再開始新的比賽。請稍後再試。
error-newer-game = 那一局需要較新版本的伺服器。對局仍在，請稍後再試。
error-damaged-game = 那一局的紀錄已損毀，無法顯示。其他對局不受影響。
error-damaged = 伺服器儲存的部分資料已損毀，無法讀取。請告訴管理員。
error-rejected = 資料庫拒絕了這次修改，一切維持原狀。請告訴管理員。
error-player-gone = 有玩家剛被合併或刪除，因此未做任何變更。請重新連線。
error-unknown-pass = 這裡沒有這張通行證。請檢查一下，或用 guest 登入重新開始。
error-members-only = 本站僅對會員開放，這裡不顯示玩家和對局。
error-name-space = 暱稱不能有空格，可以改用 - 或 _。
error-name-short = 太短了。暱稱的寬度應為 { $min } 到 { $max } 格。
error-name-long = 太長了。暱稱的寬度應為 { $min } 到 { $max } 格。
error-name-reserved = 暱稱不能以 guest-、id: 或 - 開頭，請換個開頭。
error-name-taken = 這個暱稱已有人使用，或與別人的太像，請換一個。
error-name-held = 這個暱稱不久前有人用過，會為對方保留 30 天。請換一個。
error-name-blocked = 本伺服器不允許使用這個暱稱，請換一個。
error-name-retired = 管理員已收回這個暱稱，請換一個。
error-name-staff = 這個暱稱為本站工作人員保留，請換一個。
error-name-locked = 你的暱稱由管理員指定，只有管理員能修改。
error-word-blocked = { $word } 含有 `blocked_names` 中的禁用詞，請換個說法。
error-text-control = 不能使用控制字元，請用文字、數字或符號。
error-text-direction = 不能使用改變文字方向的字元，請移除。
error-text-invisible = 不能使用不可見字元（{ $code }），請移除。
error-text-unreliable = { $code } 在不同終端機上顯示不一致，請移除。
error-text-marks = 組合符號太多，每個字母最多 { $limit } 個。
error-text-long = 長度超過了 { $limit } 格（一個漢字佔兩格），請縮短一些。
error-unknown-player = 沒有叫這個名字的玩家，請對照排行榜檢查拼寫。
error-unknown-game = 沒有這個編號的對局，請對照對局清單檢查編號。
error-not-playing = { $name } 現在沒在玩，請等對方開局後再試。
error-private = { $name } 已關閉觀戰，對局結束後才能重播。
error-daily-hidden = 今天的每日挑戰要到 UTC 零時才公開，請到時再來。
error-unfinished = 那一局還在進行，請等它結束後再試。
error-puzzle-answered = 你已在另一個終端機答過這題，這次不計。
error-contested = 你的對局正在別處開啟，請再試一次。
error-taken = 這局遊戲已在另一個終端機開啟。
error-room-full = 房間已滿，一場最多 { $limit } 人。請換個房間名稱。
error-race-started = 比賽已經開始了。
error-room-locked = 房主已鎖定這個房間。請房主解鎖，或換一個房間名稱。
error-room-hidden = 管理員已關閉這個房間，請換一個名字。
error-removed-from-room = 房主已將你移出這個房間。你仍可參加其他房間和比賽。
error-not-host = 只有房主能這樣做。清單裡標出了房主。
error-nobody-ready = 還沒有其他人準備好。比賽至少需要兩人。
error-runners-coming = 上一輪的選手還沒有全部回來。請過幾秒再試。
error-unknown-room = 沒有叫這個名稱的房間比過賽或安排了活動。請檢查房間名稱。
error-older-server = 本站所有伺服器升級完畢後才能使用賽制和活動。請稍後再試。
error-offer-gone = 這個邀請剛剛失效。可以在選單裡自己發起比賽。
error-own-invitation = 不能邀請自己。想找對手，請在選單裡選「限時賽」。
error-no-invitations = { $name } 不接受邀請。你們仍可以約好一個房間比賽。
error-absent = { $name } 現在不在線上。請等對方上線再邀請。
error-racing = { $name } 正在比賽。請等比賽結束再邀請。
error-too-many-offers = 短時間內發起的邀請太多。請稍候再試。
error-too-many-friends = 最多可以追蹤 { $limit } 人。請先取消追蹤一位。
error-called-off-often = 你已多次取消比賽，{ $minutes } 分鐘後才能再次快速配對。
error-in-race = 你還在這場比賽中。請比完，或按 r 認輸。
error-link-in-race = 兩個帳號中有一個正在比賽或等候室裡，請等結束後再使用代碼。
error-in-challenge = 你對 { $code } 的挑戰仍在計時。請從「過往比賽」回到那一局，或等時間用完。
error-too-many-blocks = 最多可以封鎖 { $limit } 人，請先解除封鎖一位。
error-unknown-race = 沒有這個代碼的比賽，請對照最近的比賽清單檢查。
error-race-not-over = 那場比賽還沒有結果，請過幾分鐘再試。

## The game in lines of text, which are often read aloud. Commands are typed in English.

plain-greeting = 2048，{ $mode }模式。你是 { $name }。
plain-how-to-play = 輸入 w、s、a、d 或上、下、左、右，再按 Enter。輸入 help 查看說明。
plain-merged = 向{ $direction }，合出 { $tiles }，得分 { $score }，新的 { $tile } 在第 { $row } 列第 { $column } 欄。
plain-moved = 向{ $direction }，沒有合併，得分 { $score }，新的 { $tile } 在第 { $row } 列第 { $column } 欄。
plain-no-move = 無法向{ $direction }移動。
plain-row = 第 { $row } 列：{ $tiles }。
plain-column = 第 { $column } 欄：{ $tiles }。
plain-list = { $start }、{ $next }
plain-empty = 空
plain-score = 得分 { $score }，走了 { $moves }，耗時 { $time }。
plain-score-and-rank = 得分 { $score }，走了 { $moves }，耗時 { $time }。你的最高分在 { $total } 人中排第 { $rank }。
plain-top-row = 第 { $rank } 名，{ $name }，{ $score } 分。
plain-won = 合出了 2048，你贏了！可以繼續玩下去。
plain-game-over = 無路可走，遊戲結束。輸入 new 再來一局。
plain-one-attempt = 每日挑戰只有一次機會，不能重來。
plain-daily-over = 這局每日挑戰已結束，下一局在 UTC 零時開始。可以輸入 top 或 quit。
plain-new-game = 上一局得分 { $score }。新的一局開始了。
plain-taken-back = 這局遊戲曾在另一個終端機開啟，現已回到這裡。目前的盤面：
plain-out-of-range = 請輸入 1 到 { $size } 的數字，例如 row 2 或 column 3。
plain-unknown = 沒有這個指令。每行輸入一個：w、s、a、d 或 help。
plain-help =
    滑動方塊，相同的會合併。合出 2048，再接再厲。
    { $rules }
    每行輸入一個指令：
    up、down、left、right，或 w、s、a、d，或上、下、左、右：移動。
    board：由上到下讀出每一列。
    row 1：由左到右讀出最上面一列。
    column 1：由上到下讀出最左邊一欄。
    score：得分、步數、用時和排名。
    top：前十名。
    new：結束本局，新開一局（每日挑戰除外）。
    quit：離開，進度會儲存。

## The web site's links, buttons and headings.

web-skip = 跳到內文
web-sections = 分類
web-copy = 複製
web-copied = 已複製
web-copy-link = 複製這一步的連結
web-board = 棋盤
web-live = 進行中
web-label-watching = 觀戰人數
web-label-series = 系列賽勝場
web-playing-now = 正在進行
web-best-game = 最高紀錄
web-watch-now = 對局進行中，去觀戰
web-watch-replay = 觀看重播
web-other-games = 其他正在進行的對局
web-top-ten = 前十名
web-all-tables = 所有排行榜
web-all-dailies = 完整排名與過往成績
web-events = 活動預告
web-calendar = 加入行事曆
web-csv = 下載 CSV
web-join-room = 在這個房間比賽：
web-title-league = { $room } 積分榜
web-latest-games = 最近的對局
web-latest-races = 最近的比賽
web-game-in-progress = { $mode }，進行中
web-fastest-to = 最快達成 { $tile }
web-bot-of = { $name } 的機器人
web-to-front = 回到首頁
web-page-before = 上一頁
web-page-next = 下一頁
web-replay-play = 播放
web-replay-pause = 暫停
web-move-number = 步數
web-move-first = 開局
web-move-back = 上一步
web-move-forward = 下一步
web-spoken-position = 第 { $number } 步，得分 { $score }

## The titles of its pages.

web-title-table = 排行榜：{ $table }
web-title-daily = 今天的每日挑戰
web-title-game = { $name }：{ $mode } { $score } 分
web-title-position = { $title }，第 { $number } 步
web-title-sealed = { $name }：今天的每日挑戰 { $score } 分
web-title-race = 比賽 { $code }
web-title-watch = 觀戰 { $name }
web-title-not-found = 找不到頁面
web-title-bad-link = 連結有誤
web-title-hidden = 暫不公開
web-title-later = 請稍後再試
web-title-failed = 無法顯示

## Its sentences, which browsers wrap.

web-tagline = 在終端機裡玩 2048，有排行榜、限時賽和每日挑戰。免安裝，免註冊。
web-play = 想玩就把這行指令貼到終端機：
web-play-daily = 今天所有人的出塊順序都相同，來挑戰吧：
web-members-play = 本站僅對會員開放。會員請執行：
web-fingerprints = 首次連線時，ssh 會請你核對指紋。與下方的一致，再輸入 yes。
web-daily-state = 已有 { $players } · 剩餘 { $time }
web-sealed = 其他人還在用同樣的出塊順序挑戰，所以這一局要到 UTC 零時才公開。屆時可在這裡觀看重播。
web-rules-rating = 透過快速配對取得，大約十場後上榜。
web-no-games = 還沒有對局。
web-nobody-playing = 現在沒有可觀戰的對局。
web-race-winner = { $name } 以 { $score } 分獲勝。
web-race-winner-at-goal = { $name } 獲勝，用時 { $clock }。
web-bad-span = 請只指定一個時段：evening、month、last-month，或 from 和 to（from 不能晚於 to）。
web-race-started = 開始於 { $date }（UTC）。
web-race-in-room = 開始於 { $date }（UTC），房間 { $room }。
web-missing-place = 缺少的名次屬於已被停權或刪除的玩家。
web-about-table = 共 { $players }，{ $name } 領先。{ $rules }
web-about-player = { $name } 在{ $mode }模式的最高分是 { $score }。來看看這位玩家的紀錄、對局和比賽。
web-about-game = 逐步重播這局 2048：最大方塊 { $tile }，共 { $moves }，用時 { $clock }。
web-about-watch = 即時觀看 { $name } 玩 2048。
web-about-live-games = 選擇一位玩家，即時觀看對局。
web-watch-introduction = 對方在終端機裡走的每一步，都會顯示在這裡。
web-watch-away = { $name } 現在沒在玩。留在這裡，對方回來時就能看到。
web-watch-private = { $name } 已關閉觀戰。
web-watch-sealed = { $name } 正在玩今天的每日挑戰，要到 UTC 零時才公開。
web-watch-closed = 這一局已無法觀看。
web-watch-no-script = 重新整理頁面可看到最新局面；允許指令碼執行即可即時觀看。
web-offline = 伺服器忙碌或無法連線，正在重試…
web-replay-failed = 重播載入失敗，請稍後再試。
web-unknown-page = 這個網址沒有頁面，請檢查連結。
web-unknown-table = 沒有這個排行榜。可選的有：{ $tables }。
web-unknown-daily = 那一天沒有每日挑戰，最近一期是 { $day }。
web-bad-switch = ?{ $name } 的值應為 true 或 false。
web-bad-tile = ?{ $name } 的值應為 128 或更大的方塊，例如 512 或 2048。
web-bad-day = ?{ $name } 的值應為日期，例如 2026-12-24。
web-bad-number = ?{ $name } 的值應為整數。
web-bad-count = ?{ $name } 的值應為 1 到 { $max } 的整數。
web-bad-friends = 網站沒有帳號，不支援 ?{ $name }。請改用指令。
web-bad-options = 這個排行榜不支援這樣的組合，請移除 { $options }。
web-page-of = 第 { $number }/{ $total } 頁，共 { $players }。
web-no-rows = 排行榜的這一頁沒有人。
web-provisional = 有 ? 的是暫定等級分。大約十場快速配對後轉為正式；一年不參賽，又會變回暫定。
web-unknown-player = 沒有叫這個名字的玩家，最近也沒人用過。請檢查連結。
web-unknown-game = 沒有這個編號的對局，請檢查連結。
web-unknown-race = 沒有這個代碼的比賽，請檢查連結。
web-private-game = { $name } 已關閉觀戰，這一局結束後才會公開。
web-too-many-requests = 你的位址請求過多，請稍等再試。
web-busy = 現在訪客太多，請稍後再試。
web-failed = 伺服器出錯了。請重試；如果一直如此，請告知管理員。
