#map=affine_map<(d0,d1)->(d0 - 1,d1)>
  #set = affine_set<(d0) : (d0>=0,d0==4)>
gpu.module @kernels [ #rocdl.target< O=3,chip="gfx90a" > ]{
// A comment moves with the code.
     //      CHECK:   stays   as it is
func.func@f( %in: memref<4x?xf32,strided<[?,1]>>,%n: index )->f32{
	%zero=arith.constant   -0.0:f32   // beside  code

%c0 = arith.constant 0 :index
%r:2 = scf.for %i=%c0 to %n step %n
iter_args(%a=%zero,%b=%zero)->(f32,f32) {
%sum = arith.addf %a ,%b fastmath<nnan,ninf> : f32
      scf.yield %sum,
                %b : f32, f32
// Before the brace.
}
%flag = "other.op"() ({
^entry(%x: i32) :
"other.end"() {text="a  ,b // c",to=@a::@b} : ()->()
},{
}) {kept = #other.attr< a  ,b ' >, pair = dense<(1,-2)> : tensor<complex<i32>>} : () -> i32
cf.switch %flag : i32, [
default: ^done,
          -1: ^done
]
        ^done:
return %r#1 : f32
      }
}
// -----
  other.loop %i<%n   {
other.use %i,!other.type<
   1 ,2>
}else{
}
// -----
  // expected-error @+1 {{expected ')'}}
  func.func  @broken(
